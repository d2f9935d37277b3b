"""Cluster some of the rows anew, by methods like those that found a clustering."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from threadpoolctl import threadpool_limits

from clustune.core.layout import Layout
from clustune.core.matrix import Matrix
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
        usual = [place for place, origin in enumerate(origins) if origin != "many-groups"]
        with threadpool_limits(1):
            drawn = [self._methods(targets[place], origins[place]) for place in usual]
            tasks = list(enumerate(zip(*drawn, strict=True)))
            by_run = in_parallel(lambda task: self._run(*task), tasks, self.threads)
        runs = dict(zip(usual, zip(*by_run, strict=True), strict=True))
        with threadpool_limits({"blas": 1, "openmp": self.threads}):
            for place in set(range(len(targets))) - set(usual):
                count = int(targets[place].max())
                runs[place] = tuple(self._many(run, count) for run in range(_RUNS_OF_MANY))
        return [self._with_rare(np.array(runs[place])) for place in range(len(targets))]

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
            with threadpool_limits(1):
                groups = rare_groups(self._rows, self.layout, rows, wild_rows(self._rows[rows]))
                found.append(groups(self._rows))
        return np.array(found)

    def _random(self, run: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=[run]))

    def _methods(self, target: np.ndarray, origin: str) -> list[Candidate]:
        """One for each run, drawn among good ones that were like `target`."""
        likeness = agreements(target[None, : self.pool.labels.shape[1]], self.pool.labels)[0]
        likeness *= _LIKENESS_IF_ASKED if origin == "asked" else _LIKENESS
        beliefs = Beliefs.of(self.pool.candidates, self.scores / _TEMPERATURE + likeness)
        # In this order, several targets often want the same view in the same run.
        return sorted(beliefs.drawn(_RUNS), key=lambda candidate: candidate.view)

    def _run(self, run: int, likes: tuple[Candidate, ...]) -> list[np.ndarray]:
        """Each one's method on one draw of rows. The other rows follow their nearest."""
        random, searched = self._random(run), self.pool.labels.shape[1]
        order, seed = random.permutation(searched), int(random.integers(2**32))

        @cache
        def prepared(view: str, size: int) -> tuple[Groundwork, np.ndarray]:
            points, own = self._points[view], self._points[view][order[:size]]
            return Groundwork(own, seed), nearest_among(points, own, 1)["neighbours"][:, 0]

        found = []
        for like in likes:
            size = min(round(_SHARE * searched), max(_MOST_ROWS, _ROWS_PER_CLUSTER * like.count))
            rows = order[: max(size, 2)]
            groundwork, nearest = prepared(like.view, len(rows))
            found.append(self._clustered(like, groundwork, rows)[nearest])
        return found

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

    def _many(self, run: int, count: int) -> np.ndarray:
        size = min(round(_SHARE_OF_SMALL * len(self.ordinary)), _ROWS_PER_GROUP_OF_MANY * count)
        rows = self._random(run).permutation(self.ordinary)[:size]
        found = many_groups(self.X, self.layout, rows, None, self.threads)
        return found(self._rows) if found else np.zeros(len(self.shown), int)

    def _with_rare(self, runs: np.ndarray) -> np.ndarray:
        if self.has_rare:
            groups = self._rare[: len(runs)]
            runs = np.where(groups < 0, runs, runs.max(axis=1, keepdims=True) + 1 + groups)
        return runs.astype(np.int16)
