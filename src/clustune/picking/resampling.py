"""Stability: whether a cluster is found again when some of the rows are clustered anew."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits

from clustune.core.layout import Layout
from clustune.core.matrix import Matrix
from clustune.kernels.nearest import nearest_among
from clustune.kernels.threads import in_parallel
from clustune.picking.attributes import Attributes
from clustune.picking.choice import Beliefs
from clustune.picking.families import Families
from clustune.picking.far_rows import rare_groups, wild_rows
from clustune.picking.geometry import Cloud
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

    def __call__(self, target: np.ndarray, origin: str) -> np.ndarray:
        """Labels by run and row. The methods are drawn among good ones that were like `target`."""
        seeds = np.random.SeedSequence(self.seed).spawn(_RUNS)
        randoms = [np.random.default_rng(seed) for seed in seeds]
        if origin == "many-groups":
            with threadpool_limits({"blas": 1, "openmp": self.threads}):
                runs = [self._many(int(target.max()), random) for random in randoms[:_RUNS_OF_MANY]]
        else:
            likeness = agreements(target[None, : self.pool.labels.shape[1]], self.pool.labels)[0]
            likeness *= _LIKENESS_IF_ASKED if origin == "asked" else _LIKENESS
            beliefs = Beliefs.of(self.pool.candidates, self.scores / _TEMPERATURE + likeness)
            with threadpool_limits(1):
                tasks = list(zip(beliefs.drawn(_RUNS), randoms, strict=True))
                runs = in_parallel(lambda task: self._usual(*task), tasks, self.threads)
        with threadpool_limits(1):
            pairs = zip(runs, randoms, strict=False)
            return np.array([self._with_rare(*pair) for pair in pairs], np.int16)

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

    def _usual(self, like: Candidate, random: np.random.Generator) -> np.ndarray:
        points, searched = self._points[like.view], len(like.labels)
        size = min(round(_SHARE * searched), max(_MOST_ROWS, _ROWS_PER_CLUSTER * like.count))
        rows, attributes = random.permutation(searched)[: max(size, 2)], None
        if like.method in _NEEDS_ATTRIBUTES:
            whole = self._attributes
            attributes = replace(whole, numbers=whole.numbers[rows], levels=whole.levels[rows])
        families = Families(Cloud(points[rows]), [min(like.count, len(rows))], attributes, random)
        # k-means stands in where the method finds nothing.
        found = [*families.partitions(like.method, like.setting)] or families.partitions(
            "kmeans", {}
        )
        labels = next(iter(found), np.zeros(len(rows), int))
        return labels[nearest_among(points, points[rows], 1)["neighbours"][:, 0]]

    def _many(self, count: int, random: np.random.Generator) -> np.ndarray:
        size = min(round(_SHARE_OF_SMALL * len(self.ordinary)), _ROWS_PER_GROUP_OF_MANY * count)
        rows = random.permutation(self.ordinary)[:size]
        found = many_groups(self.X, self.layout, rows, None, self.threads)
        return found(self._rows) if found else np.zeros(len(self.shown), int)

    def _with_rare(self, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
        if not self.has_rare:
            return labels
        rows = random.permutation(len(labels))[: round(_SHARE_OF_SMALL * len(labels))]
        group = rare_groups(self._rows, self.layout, rows, wild_rows(self._rows[rows]))(self._rows)
        return np.where(group < 0, labels, labels.max() + 1 + group)


@dataclass(frozen=True)
class Resamples:
    """Runs that aim at each of some clusterings. They are made when they are first needed."""

    targets: np.ndarray  # labels from 0, by clustering and row; the pick first
    origins: list[str]  # of each: "picked", "many-groups" or "asked"
    rerun: Rerun | None  # None once all runs are made
    runs: dict[int, np.ndarray] = field(default_factory=dict)

    def stability(self, inside: np.ndarray) -> float:
        """The mean Jaccard index of these rows with the cluster most like them in each run.

        The runs are those for the target that has the cluster most like them.
        """
        target = int(np.argmax([_best_jaccard(inside, labels) for labels in self.targets]))
        return float(np.mean([_best_jaccard(inside, labels) for labels in self._runs(target)]))

    def completed(self) -> "Resamples":
        runs = {target: self._runs(target) for target in range(len(self.targets))}
        return replace(self, rerun=None, runs=runs)

    def _runs(self, target: int) -> np.ndarray:
        if self.rerun and target not in self.runs:
            self.runs[target] = self.rerun(self.targets[target], self.origins[target])
        return self.runs[target]


def _best_jaccard(inside: np.ndarray, labels: np.ndarray) -> float:
    sizes = np.bincount(labels)
    shared = np.bincount(labels[inside], minlength=len(sizes))
    return float((shared / np.maximum(sizes + inside.sum() - shared, 1)).max())
