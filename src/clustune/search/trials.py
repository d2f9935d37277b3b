"""The trial loop: cluster, score and record one setting at a time."""

import errno
import random
import time
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from clustune.digests import array_digest, canonical, derive_seed, digest
from clustune.errors import describe
from clustune.partition import InvalidLabels, as_partition
from clustune.scoring import Scorer
from clustune.search.journal import Journal, Record
from clustune.search.worker import Limits, Lost, Worker
from clustune.space import Params

_LIMITED = ("timeout", "memory", "crash")  # outcomes that other limits might change


@dataclass
class Trials:
    """Runs a method's settings on a dataset, and collects one row for each in `rows`."""

    cluster: Callable[..., np.ndarray]
    n: int
    fixed: Params
    scorer: Scorer
    scorer_key: str
    journal: Journal
    seed_stream: tuple[Any, ...] | None  # None for an algorithm that draws no random numbers
    takes_seed: bool
    limits: Limits | None  # None runs the trials in this process
    keep_partitions: bool
    progress: Callable[[int], None]
    rows: list[dict[str, Any]] = field(default_factory=list)

    def __enter__(self) -> "Trials":
        self._worker = Worker(self._attempt, self.limits) if self.limits else None
        self._stamp = asdict(self.limits) if self.limits else None
        return self

    def __exit__(self, *error: object) -> None:
        if self._worker:
            self._worker.close()

    def run(self, setting: Params) -> float:
        params, seed = self._complete(setting)
        clustering, outcome = self._evaluate(params, seed)
        score = outcome.get("score", self.scorer.floor)
        self.rows.append(
            {
                "trial": len(self.rows),
                "params": canonical({**self.fixed, **setting}),
                "random_state": params.get("random_state"),
                "status": outcome["status"],
                "error": outcome.get("error"),
                "score": score,
                **{k: clustering.get(k) for k in ("n_clusters", "noise", "seconds", "partition")},
            }
        )
        self.progress(len(self.rows))
        return score

    def labels(self, setting: Params) -> np.ndarray | None:
        """A setting's partition, from the journal if it is there; None if the trial fails."""
        params, seed = self._complete(setting)
        known = self._recall("clustering", digest(params, seed))
        stored = self.journal.partition(known.get("partition", "")) if known else None
        return self._cluster_anew(params, seed)[1] if stored is None else stored

    def _complete(self, setting: Params) -> tuple[Params, int | None]:
        params = {**self.fixed, **setting}
        # A seed that follows from the setting makes the objective a function: safe to reuse.
        seed = None if self.seed_stream is None else derive_seed(self.seed_stream, params)
        if self.takes_seed and "random_state" not in params:
            params["random_state"] = seed
        return params, seed

    def _evaluate(self, params: Params, seed: int | None) -> tuple[Record, Record]:
        """The records of the clustering and of its outcome, doing only what the journal lacks."""
        clustering, partition = self._recall("clustering", digest(params, seed)), None
        if clustering and clustering["status"] == "ok":
            if scoring := self._recall("score", digest(clustering["partition"], self.scorer_key)):
                return clustering, scoring
            partition = self.journal.partition(clustering["partition"])
        if not clustering or (clustering["status"] == "ok" and partition is None):
            clustering, partition = self._cluster_anew(params, seed)
        if partition is None:
            return clustering, clustering
        key = digest(clustering["partition"], self.scorer_key)
        if not (scoring := self._recall("score", key)):
            facts, _ = self._isolated("score", partition, None)
            scoring = self.journal.add("score", key, **facts)
        return clustering, scoring

    def _recall(self, kind: str, key: str) -> Record | None:
        record = self.journal.get(kind, key)
        outdated = record and record["status"] in _LIMITED and record["limits"] != self._stamp
        return None if outdated else record

    def _cluster_anew(self, params: Params, seed: int | None) -> tuple[Record, np.ndarray | None]:
        start = time.perf_counter()
        facts, partition = self._isolated("cluster", params, seed)
        facts |= {"params": params, "seconds": time.perf_counter() - start}
        if partition is not None:
            facts["partition"] = array_digest(partition)
            facts |= {
                "n_clusters": int(partition.max()) + 1,
                "noise": float((partition < 0).mean()),
            }
            if self.keep_partitions:
                self.journal.keep(facts["partition"], partition)
        return self.journal.add("clustering", digest(params, seed), **facts), partition

    def _isolated(self, *request: Any) -> tuple[Record, np.ndarray | None]:
        try:
            facts, partition = (self._worker or self._attempt)(*request)
        except Lost as lost:
            facts, partition = {"status": lost.args[0], "error": lost.args[1]}, None
        return facts | ({"limits": self._stamp} if facts["status"] in _LIMITED else {}), partition

    def _attempt(self, step: str, subject: Any, seed: int | None) -> tuple[Record, Any]:
        if seed is not None:  # For plugins that use the global generators.
            random.seed(seed)
            np.random.seed(seed)
        try:
            with warnings.catch_warnings(action="ignore"):
                if step == "score":
                    return {"status": "ok", "score": self.scorer(subject)}, None
                return {"status": "ok"}, as_partition(self.cluster(**subject), self.n)
        except (Exception, SystemExit) as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise  # A full disk is no fault of this setting's.
            return {"status": _status(step, error), "error": describe(error)}, None


def _status(step: str, error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "memory"
    if step == "score":
        return "metric_error"
    return "invalid_labels" if isinstance(error, InvalidLabels) else "error"
