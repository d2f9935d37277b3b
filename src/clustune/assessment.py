"""What the verdict needs to know of one method on one dataset."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from clustune.agreement import similarity
from clustune.algorithms import make_engine
from clustune.analysis import tuning
from clustune.analysis.selection import selection_curve
from clustune.dataset import Dataset, class_codes, row_numbers
from clustune.errors import InputError, describe
from clustune.scoring import Scorer
from clustune.scoring.internal import sample_rows
from clustune.scoring.selectors import Selectors
from clustune.search.journal import Journal
from clustune.space import Params, space_size
from clustune.sweep import Rows, Sweep

_LABEL_DRAWS = 20
_SHUFFLES = 19  # Beating all of them is a test at the 5% level.
_SCORED_ROWS = 5000
_RESAMPLES = 3


class Assessment:
    """`rows` are a random search's and then a portfolio's, which compete only for the best try."""

    def __init__(
        self, sweep: Sweep, rows: Rows, max_t: int, selection: dict[str, Any], with_clusters: bool
    ) -> None:
        self._with_clusters = with_clusters
        self._sweep, self._max_t, self._selection = sweep, max_t, selection
        self._rows, self._drawn = rows, sum(row["search"] == "random" for row in rows)
        self._space = sweep.space
        self._settings = [json.loads(row["params"]) for row in self._rows]
        self._gains = sweep.metric.sign * np.array([row["score"] for row in self._rows])
        self._ok = np.array([row["status"] == "ok" for row in self._rows])
        self._partitions: dict[str, np.ndarray] = {}
        self._random = np.random.default_rng(sweep.seed)

    def findings(self) -> dict[str, Any] | None:
        """None if every trial failed."""
        sweep, gains = self._sweep, self._gains
        found = tuning.ease(self._rows[: self._drawn], self._space, sweep.metric.sign, self._max_t)
        if found is None:
            return None
        oracle, default = self._curve([(gains, gains)])[0], sweep.defaults()
        best = int(np.where(self._ok, gains, -np.inf).argmax())
        found["unlabelled"] = sweep.data.y is None
        found["default_score"] = default["score"] if default["status"] == "ok" else None
        if len(gains) > self._drawn:
            found["portfolio"] = self._listed(oracle)
        if sweep.keep_partitions:
            self._partitions = sweep.partitions(self._rows)
            criteria = self._criteria()
            if sweep.metric.needs_labels:
                found |= self._selection_curves(criteria, oracle) | self._against_chance(best)
            elif sweep.data.y is None and criteria:
                best = _consensus(criteria, self._ok)
                found |= {"indices": {name: values[best] for name, values in criteria.items()}}
                found |= self._stability(best)
            if self._with_clusters:
                found["clusters"] = (
                    row_numbers(sweep.data),
                    self._partitions[self._rows[best]["partition"]],
                )
        return found | {"best": self._rows[best]}

    def _listed(self, oracle: np.ndarray) -> dict[str, Any]:
        """What the portfolio reached, and the random tries that match it; None if max_t do not."""
        gains = self._gains[self._drawn :]
        matched = oracle >= gains.max() - 1e-12
        return {
            "tries": len(gains),
            "score": self._sweep.metric.sign * gains.max(),
            "random_tries": int(matched.argmax()) + 1 if matched.any() else None,
        }

    def _curve(self, draws: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
        drawn = [(gains[: self._drawn], values[: self._drawn]) for gains, values in draws]
        return selection_curve(drawn, self._max_t, space_size(self._space))

    def _per_trial(self, value: Callable[[np.ndarray], float], failed: float) -> np.ndarray:
        """A value for each trial, computed once for each distinct partition."""
        values = {key: value(partition) for key, partition in self._partitions.items()}
        return np.array([values.get(row["partition"], failed) for row in self._rows])

    def _criteria(self) -> dict[str, np.ndarray]:
        judge = Selectors(self._sweep.data.X, self._selection["rows"], self._sweep.seed)
        criteria = {}
        for label, name in self._selection["indices"].items():
            try:
                values = self._per_trial(partial(judge, name), np.nan)
            except Exception as error:
                raise InputError(f"the selector {label} failed with {describe(error)}") from error
            criteria[label] = values.astype(np.float32)  # Equal but for rounding is a tie.
        return criteria

    def _judge(self, rows: np.ndarray, classes: np.ndarray) -> Callable[[np.ndarray], float]:
        """A partition's gain on these rows alone."""
        metric = self._sweep.metric
        scorer = Scorer(metric, Dataset(np.empty((len(rows), 0)), classes))

        def gain(partition: np.ndarray) -> float:
            try:
                return metric.sign * scorer(partition[rows])
            except Exception:  # A user's metric may be undefined on a few rows.
                return metric.sign * scorer.floor

        return gain

    def _on_rows(
        self, rows: np.ndarray, classes: np.ndarray, failed: float | None = None
    ) -> np.ndarray:
        metric = self._sweep.metric
        floor = metric.sign * (metric.floor or 0.0)
        return self._per_trial(self._judge(rows, classes), floor if failed is None else failed)

    @cached_property
    def _labelled(self) -> tuple[np.ndarray, np.ndarray]:
        """Every row's class, and a seeded sample of the rows that have one."""
        classes = class_codes(self._sweep.data)
        assert classes is not None
        known = np.flatnonzero(classes >= 0)
        return classes, known[sample_rows(len(known), _SCORED_ROWS, self._sweep.seed)]

    def _selection_curves(
        self, criteria: dict[str, np.ndarray], oracle: np.ndarray
    ) -> dict[str, Any]:
        curves = {name: self._curve([(self._gains, values)]) for name, values in criteria.items()}
        trusted = max(curves, key=lambda name: curves[name][0][-1], default=None)
        (classes, known), by_labels = self._labelled, {}
        for m in (m for m in self._selection["labels"] if 2 * m <= len(known)):
            splits = (np.split(self._random.permutation(known), [m]) for _ in range(_LABEL_DRAWS))
            draws = [
                (self._on_rows(rest, classes[rest]), self._on_rows(seen, classes[seen], np.nan))
                for seen, rest in splits
            ]
            curves[f"labels:{m}"] = self._curve(draws)
            by_labels[m] = curves[f"labels:{m}"][0]
        sign = self._sweep.metric.sign
        return {
            "selection": [
                {"selector": name, "expected": sign * curve, "error": error}
                for name, (curve, error) in curves.items()
            ],
            "best_selector": trusted,
            "best_selector_score": trusted and sign * curves[trusted][0][-1],
            "labels_needed": tuning.labels_needed(oracle, by_labels),
            "most_labels": max(by_labels, default=0),
        }

    def _against_chance(self, best: int) -> dict[str, Any]:
        """The best gain on the true classes and on shuffled ones, and its error over rows."""
        (classes, known), random = self._labelled, np.random.default_rng(self._sweep.seed)
        shuffles = (random.permutation(classes[known]) for _ in range(_SHUFFLES))
        found = {
            "partly_labelled": classes.min() < 0,
            "gain": self._on_rows(known, classes[known]).max(),
            "chance": max(self._on_rows(known, shuffled).max() for shuffled in shuffles),
        }
        winner = self._partitions[self._rows[best]["partition"]]
        # A half drawn without replacement varies about as much as a new sample of full size.
        halves = (random.permutation(known)[: len(known) // 2 + 1] for _ in range(30))
        found["row_error"] = np.std([self._judge(half, classes[half])(winner) for half in halves])
        return found

    def _stability(self, best: int) -> dict[str, Any]:
        """How the pick holds up on resampled rows, and what it finds where there is nothing."""
        X, params = self._sweep.data.X, self._settings[best]
        partition, agreements = self._partitions[self._rows[best]["partition"]], []
        for _ in range(_RESAMPLES):
            rows = np.sort(self._random.permutation(len(X))[: int(0.8 * len(X)) + 1])
            again = self._cluster(X[rows], params)
            agreements.append(0.0 if again is None else similarity(partition[rows], again))
        # Normal data with the same covariance has one cluster, however elongated it is.
        _, spreads, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
        blob = self._random.standard_normal((len(X), len(axes))) * spreads @ axes / np.sqrt(len(X))
        blob += X.mean(axis=0)
        if np.allclose(np.linalg.norm(X, axis=1), 1):
            blob /= np.linalg.norm(blob, axis=1, keepdims=True)
        silhouettes = [
            np.nan
            if labels is None
            else Selectors(data, self._selection["rows"], 0)("silhouette", labels)
            for data, labels in ((X, partition), (blob, self._cluster(blob, params)))
        ]
        sizes = np.bincount(partition + 1)[1:]
        return {
            "groups": (sizes > 1).sum(),
            "ungrouped": len(X) - sizes[sizes > 1].sum(),
            "stability": np.mean(agreements),
            "silhouettes": np.nan_to_num(silhouettes),
        }

    def _cluster(self, X: np.ndarray, params: Params) -> np.ndarray | None:
        sweep = self._sweep
        engine = make_engine(sweep.method.algorithm, X, sweep.engine)
        return replace(
            sweep,
            data=Dataset(X),
            prepared=engine,
            journal=Journal(),
            method=replace(sweep.method, space={}),
        ).labels(params)


def _consensus(criteria: dict[str, np.ndarray], ok: np.ndarray) -> int:
    """The try with the best mean rank under the indices."""
    values = np.nan_to_num(np.array(list(criteria.values())), nan=-np.inf)
    beaten = sum(np.searchsorted(np.sort(row), row) for row in values)
    return int(np.where(ok, beaten, -1).argmax())
