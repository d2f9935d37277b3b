"""The trial loop: cluster, score and record one setting at a time."""

import errno
import random
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from clustune.core.children import Crash
from clustune.core.costs import metered
from clustune.core.digests import array_digest, canonical, derive_seed, digest
from clustune.core.missing_modules import missing_module
from clustune.core.partition import InvalidLabels, as_partition
from clustune.core.space import Params
from clustune.core.trial import TrialResult
from clustune.errors import describe
from clustune.search.strategies import Strategy
from clustune.search.worker import Limits, Lost, Worker, first_done
from clustune.storage.journal import Journal, Record

# The results that higher limits might change, and those limits.
_LIMITED = {"timeout": ["seconds"], "memory": ["memory_mb"], "crash": ["seconds", "memory_mb"]}

Made = tuple[Record, np.ndarray | None]  # the facts of a clustering, and its partition


@dataclass(frozen=True)
class Judge:
    """A metric on one dataset. `key` stands for both in the journal."""

    column: str
    score: Callable[[np.ndarray], float]
    key: str
    floor: float


@dataclass
class Trials:
    """Runs a method's settings on a dataset, doing only what the journal lacks."""

    cluster: Callable[..., np.ndarray]
    n: int
    fixed: Params
    judges: list[Judge]  # The first gives the score.
    journal: Journal
    seed_stream: tuple[Any, ...] | None  # None for an algorithm that draws no random numbers
    takes_seed: bool
    limits: Limits | None  # None runs the trials in this process
    keep_partitions: bool
    lanes: int = 1  # trials at once, which takes `limits`

    def __post_init__(self) -> None:
        self._stamp = asdict(self.limits) if self.limits else None
        # One for scores and for trials in turn, and more to run trials side by side.
        count = 1 + self.lanes * (self.lanes > 1)
        self._workers = [Worker(self._attempt, self.limits) for _ in range(count) if self.limits]

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def follow(self, strategies: list[Strategy], sign: int) -> Iterator[tuple[int, TrialResult]]:
        """Each strategy's number with each of its results. Only strategies overlap in time, so
        each sees what it would see alone."""
        waiting, idle = deque(enumerate(strategies)), self._workers[1:]
        busy: dict[Worker, tuple[int, Strategy, Params, float]] = {}
        while waiting or busy:
            if waiting and (idle or not busy):
                (number, strategy), made = waiting.popleft(), None
                if (setting := strategy.ask()) is None:
                    continue
                params, seed = self._complete(setting)
                if idle and not self._recall("clustering", digest(params, seed)):
                    busy[worker := idle.pop()] = number, strategy, setting, time.perf_counter()
                    worker.send("cluster", params, seed)
                    continue
            else:
                idle.append(worker := first_done(busy))
                number, strategy, setting, start = busy.pop(worker)
                made = self._cluster_anew(*self._complete(setting), worker.result, start)
            result = self.run(setting, made)
            strategy.tell(setting, sign * result["score"])
            # Side by side, all take turns, so that none is left to finish alone.
            (waiting.append if self._workers[1:] else waiting.appendleft)((number, strategy))
            yield number, result

    def run(self, setting: Params, made: Made | None = None) -> TrialResult:
        params, seed = self._complete(setting)
        clustering, (scoring, *others) = self._evaluate(params, seed, made)
        lost = clustering["status"] != "ok"
        return TrialResult(
            params=canonical({**self.fixed, **setting}),
            random_state=params.get("random_state"),
            status=scoring["status"],
            error=scoring.get("error"),
            score=scoring.get("score", self.judges[0].floor),
            others={
                judge.column: judge.floor if lost else record.get("score")
                for judge, record in zip(self.judges[1:], others, strict=True)
            },
            n_clusters=clustering.get("n_clusters"),
            noise=clustering.get("noise"),
            seconds=clustering.get("seconds"),
            shared=clustering.get("shared", {}),
            partition=clustering.get("partition"),
        )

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

    def _evaluate(
        self, params: Params, seed: int | None, made: Made | None
    ) -> tuple[Record, list[Record]]:
        """The record of the clustering, and that of its result under each judge."""
        clustering, partition = made or (self._recall("clustering", digest(params, seed)), None)
        if not made and clustering and clustering["status"] == "ok":
            known = (self._recall("score", key) for key in self._score_keys(clustering))
            if len(scorings := [*filter(None, known)]) == len(self.judges):
                return clustering, scorings
            partition = self.journal.partition(clustering["partition"])
        if not clustering or (clustering["status"] == "ok" and partition is None):
            clustering, partition = self._cluster_anew(params, seed)
        if partition is None:
            return clustering, [clustering] * len(self.judges)
        return clustering, [
            self._recall("score", key) or self._score_anew(key, judge, partition)
            for judge, key in enumerate(self._score_keys(clustering))
        ]

    def _score_keys(self, clustering: Record) -> list[str]:
        return [digest(clustering["partition"], judge.key) for judge in self.judges]

    def _score_anew(self, key: str, judge: int, partition: np.ndarray) -> Record:
        facts, _ = self._isolated(self._call("score", (judge, partition), None))
        return self._record("score", key, facts)

    def _recall(self, kind: str, key: str) -> Record | None:
        record = self.journal.get(kind, key)
        return None if record and self._has_more_room(record) else record

    def _has_more_room(self, record: Record) -> bool:
        """Whether a limit that could have stopped this trial is higher now."""
        if record["status"] not in _LIMITED:
            return False
        now, then = self._stamp, record["limits"]
        if not (now and then):
            return now != then
        return any(now[limit] > then[limit] for limit in _LIMITED[record["status"]])

    def _record(self, kind: str, key: str, facts: Record) -> Record:
        if "limits" in facts:  # Of several jobs' failures, the journal keeps the latest.
            facts["attempt"] = (self.journal.get(kind, key) or {}).get("attempt", 0) + 1
        return self.journal.add(kind, key, **facts)

    def _cluster_anew(
        self,
        params: Params,
        seed: int | None,
        sent: Callable[[], Made] | None = None,
        start: float = 0,
    ) -> Made:
        """`sent` gives the result of a trial that a worker began at `start`."""
        start = start or time.perf_counter()
        facts, partition = self._isolated(sent or self._call("cluster", params, seed))
        facts["params"] = params
        facts.setdefault("seconds", time.perf_counter() - start)  # A lost trial sent no bill.
        if partition is not None:
            facts["partition"] = array_digest(partition)
            facts |= {
                "n_clusters": int(partition.max()) + 1,
                "noise": float((partition < 0).mean()),
            }
            if self.keep_partitions:
                self.journal.keep(facts["partition"], partition)
        return self._record("clustering", digest(params, seed), facts), partition

    def _call(self, *request: Any) -> Callable[[], Made]:
        return partial(self._workers[0] if self._workers else self._attempt, *request)

    def _isolated(self, call: Callable[[], Made]) -> Made:
        try:
            facts, partition = call()
        except Lost as lost:
            facts, partition = {"status": lost.args[0], "error": lost.args[1]}, None
        return facts | ({"limits": self._stamp} if facts["status"] in _LIMITED else {}), partition

    def _attempt(self, step: str, subject: Any, seed: int | None) -> tuple[Record, Any]:
        with metered() as bill:
            facts, partition = self._guarded(step, subject, seed)
        return facts | (vars(bill) if step == "cluster" else {}), partition

    def _guarded(self, step: str, subject: Any, seed: int | None) -> tuple[Record, Any]:
        if seed is not None:  # For plugins that use the global generators.
            random.seed(seed)
            np.random.seed(seed)
        try:
            with warnings.catch_warnings(action="ignore"):
                if step == "score":
                    judge, partition = subject
                    return {"status": "ok", "score": self.judges[judge].score(partition)}, None
                return {"status": "ok"}, as_partition(self.cluster(**subject), self.n)
        except (Exception, SystemExit) as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise  # A full disk is no fault of this setting's.
            if absent := missing_module(error):  # Nor is this, and a record would outlast it.
                raise absent from None
            return {"status": _status(step, error), "error": describe(error)}, None


def _status(step: str, error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, Crash):
        return "crash"
    if step == "score":
        return "metric_error"
    return "invalid_labels" if isinstance(error, InvalidLabels) else "error"
