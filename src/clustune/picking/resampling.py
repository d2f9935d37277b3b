"""Cluster some of the rows anew, by methods like those that found a clustering."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from clustune.core.layout import Layout
from clustune.core.matrix import Matrix
from clustune.core.thread_limits import thread_limits
from clustune.kernels.nearest import nearest_among
from clustune.kernels.threads import in_parallel
from clustune.picking.attributes import Attributes
from clustune.picking.choice import Beliefs
from clustune.picking.families import Families, Groundwork
from clustune.picking.far_rows import rare_groups, wild_rows
from clustune.picking.many_groups import many_groups
from clustune.picking.pool import Candidate, Pool, attributes_of
from clustune.picking.repeats import unrounded
from clustune.picking.views import apply
from clustune.scoring.agreement import agreements

# Chosen on half of the families of docs/picking.md.
_RUNS = 16
_SHARE = 0.65  # of the rows, in each run
_MOST_ROWS = 800  # or so many for each cluster:
_ROWS_PER_CLUSTER = 20
_TEMPERATURE = 0.5  # Scores are divided by it, as a new pick is surer than one draw.
_LIKENESS = 8  # the log odds that a method gains if its clustering of all rows was the pick,
_LIKENESS_IF_ASKED = 40  # or a clustering that was asked for, such as another level
_SHARE_OF_SMALL = 0.8  # for many groups and rare ones, which take a least number of rows
_RUNS_OF_MANY = 3
_ROWS_PER_GROUP_OF_MANY = 30
_NEEDS_ATTRIBUTES = ("latent-class", "k-prototypes")


class Draw(NamedTuple):
    """Some rows in one view. The runs of different targets share it, and the work done on it."""

    view: str
    number: int  # among the draws of that view
    size: int


@dataclass(frozen=True)
class Rerun:
    """All that it takes to cluster again."""

    pool: Pool
    scores: np.ndarray  # of its candidates
    X: Matrix  # all rows
    layout: Layout
    ordinary: np.ndarray  # those that could be searched, in random order
    shown: np.ndarray  # those that the runs label, starting with the pool's
    has_rare: bool
    seed: int
    threads: int

    def __call__(self, targets: np.ndarray, origins: list[str]) -> list[np.ndarray]:
        """For each target, labels by run and row. They do not depend on the other targets."""
        with thread_limits(1):
            aims = zip(targets, origins, strict=True)
            plans = [self._plan(target, origin) for target, origin in aims]
            wanted: dict[Draw, list[Candidate]] = defaultdict(list)
            for draw, like in chain(*plans):
                wanted[draw].append(like)
            made = in_parallel(lambda task: self._runs_on(*task), wanted.items(), self.threads)
        in_turn = dict(zip(wanted, map(iter, made), strict=True))
        return [
            self._with_rare([next(in_turn[draw]) for draw, _ in plan] or self._many(target))
            for target, plan in zip(targets, plans, strict=True)
        ]

    @cached_property
    def _rows(self) -> Matrix:
        return self.X[self.shown]

    @cached_property
    def _points(self) -> dict[str, np.ndarray]:
        X = unrounded(self._rows, self.layout, np.random.default_rng(self.seed))
        return {name: apply(view.operations, X) for name, view in self.pool.views.items()}

    @cached_property
    def _attributes(self) -> Attributes:
        return attributes_of(self.pool.kind, self.pool.given, self.pool.views, self.layout)

    @cached_property
    def _rare(self) -> np.ndarray:
        """Each row's rare group in each run, or -1."""
        found, count = [], len(self.shown)
        for run in range(_RUNS):
            rows = self._random(run).permutation(count)[: round(_SHARE_OF_SMALL * count)]
            with thread_limits(1):
                groups = rare_groups(self._rows, self.layout, rows, wild_rows(self._rows[rows]))
                found.append(groups(self._rows))
        return np.array(found)

    def _random(self, *key: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))

    def _plan(self, target: np.ndarray, origin: str) -> list[tuple[Draw, Candidate]]:
        """For each run, its own rows and a good candidate that was like `target`."""
        if origin == "many-groups":  # No candidate found these.
            return []
        searched = self.pool.labels.shape[1]
        likeness = agreements(target[None, :searched], self.pool.labels)[0]
        likeness *= _LIKENESS_IF_ASKED if origin == "asked" else _LIKENESS
        beliefs = Beliefs.of(self.pool.candidates, self.scores / _TEMPERATURE + likeness)
        plan, used = [], Counter[str]()
        for like in beliefs.drawn(_RUNS):
            size = min(round(_SHARE * searched), max(_MOST_ROWS, _ROWS_PER_CLUSTER * like.count))
            plan.append((Draw(like.view, used[like.view], max(size, 2)), like))
            used[like.view] += 1
        return plan

    def _runs_on(self, draw: Draw, likes: list[Candidate]) -> list[np.ndarray]:
        """By each one's method. The rows that were not drawn follow their nearest."""
        random = self._random(draw.number, list(self.pool.views).index(draw.view))
        rows = random.permutation(self.pool.labels.shape[1])[: draw.size]
        points = self._points[draw.view]
        groundwork = Groundwork(points[rows], int(random.integers(2**32)))
        nearest = nearest_among(points, points[rows], 1)["neighbours"][:, 0]
        return [self._clustered(like, groundwork, rows)[nearest] for like in likes]

    def _clustered(self, like: Candidate, groundwork: Groundwork, rows: np.ndarray) -> np.ndarray:
        attributes = None
        if like.method in _NEEDS_ATTRIBUTES:
            whole = self._attributes
            attributes = replace(whole, numbers=whole.numbers[rows], levels=whole.levels[rows])
        families = Families(groundwork, [min(like.count, len(rows))], attributes)
        for method in (like.method, "kmeans"):  # which stands in where the first finds nothing
            for labels in families.partitions(method, like.setting):
                return labels
        return np.zeros(len(rows), int)

    def _many(self, target: np.ndarray) -> list[np.ndarray]:
        runs, enough = [], _ROWS_PER_GROUP_OF_MANY * int(target.max())
        size = min(round(_SHARE_OF_SMALL * len(self.ordinary)), enough)
        for run in range(_RUNS_OF_MANY):
            rows = self._random(run).permutation(self.ordinary)[:size]
            with thread_limits({"blas": 1, "openmp": self.threads}):
                found = many_groups(self.X, self.layout, rows, None, self.threads)
                runs.append(found(self._rows) if found else np.zeros(len(self.shown), int))
        return runs

    def _with_rare(self, runs: list[np.ndarray]) -> np.ndarray:
        labels = np.array(runs, np.int16)
        if not self.has_rare:
            return labels
        groups, after = self._rare[: len(runs)], labels.max(axis=1, keepdims=True) + 1
        return np.where(groups < 0, labels, after + groups).astype(np.int16)
