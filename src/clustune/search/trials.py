"""The trial loop: cluster, score and record one setting at a time."""

import random
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clustune.digests import array_digest, canonical, derive_seed, digest
from clustune.errors import describe
from clustune.partition import InvalidLabels, as_partition
from clustune.scoring import Scorer
from clustune.search.journal import Journal, Record
from clustune.space import Params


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
    rows: list[dict[str, Any]] = field(default_factory=list)

    def run(self, setting: Params) -> float:
        params = {**self.fixed, **setting}
        # A seed that follows from the setting makes the objective a function: safe to reuse.
        seed = None if self.seed_stream is None else derive_seed(self.seed_stream, params)
        if self.takes_seed and "random_state" not in params:
            params["random_state"] = seed
        clustering, scoring = self._recall(params, seed) or self._try(params, seed)
        outcome = clustering if scoring is None else scoring
        score = outcome.get("score", self.scorer.floor)
        self.rows.append(
            {
                "trial": len(self.rows),
                "params": canonical({**self.fixed, **setting}),
                "random_state": params.get("random_state"),
                "status": outcome["status"],
                "error": outcome.get("error"),
                "score": score,
                **{name: clustering.get(name) for name in ("n_clusters", "noise", "seconds")},
            }
        )
        return score

    def _recall(self, params: Params, seed: int | None) -> tuple[Record, Record | None] | None:
        clustering = self.journal.get("clustering", digest(params, seed))
        if clustering is None:
            return None
        if clustering["status"] != "ok":
            return clustering, None
        scoring = self.journal.get("score", digest(clustering["partition"], self.scorer_key))
        return (clustering, scoring) if scoring else None

    def _try(self, params: Params, seed: int | None) -> tuple[Record, Record | None]:
        if seed is not None:  # For plugins that use the global generators.
            random.seed(seed)
            np.random.seed(seed)
        start, partition = time.perf_counter(), None
        try:
            with warnings.catch_warnings(action="ignore"):
                partition = as_partition(self.cluster(**params), self.n)
            facts: dict[str, Any] = {
                "status": "ok",
                "partition": array_digest(partition),
                "n_clusters": int(partition.max()) + 1,
                "noise": float((partition < 0).mean()),
            }
        except Exception as error:
            status = "invalid_labels" if isinstance(error, InvalidLabels) else "error"
            facts = {"status": status, "error": describe(error)}
        seconds = time.perf_counter() - start
        key = digest(params, seed)
        clustering = self.journal.add("clustering", key, params=params, seconds=seconds, **facts)
        if partition is None:
            return clustering, None
        try:
            facts = {"status": "ok", "score": self.scorer(partition)}
        except Exception as error:
            facts = {"status": "metric_error", "error": describe(error)}
        key = digest(clustering["partition"], self.scorer_key)
        return clustering, self.journal.add("score", key, **facts)
