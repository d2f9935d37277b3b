"""Functional ANOVA (Hutter, Hoos and Leyton-Brown, 2014), exact over a scikit-learn forest.

A tree is constant on each leaf's box. Its splits cut every dimension into cells, and each marginal
is constant on a cell or a pair of cells, so all the integrals are small matrix products.
"""

import warnings
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from clustune.core.space import Choice, Range, Space

TREES = 64
Effect = tuple[str, ...]


def effects(space: Space) -> list[Effect]:
    return [(name,) for name in space] + list(combinations(space, 2))


class Forest:
    """`columns` holds each dimension's quantiles, or for a choice the index of its value."""

    def __init__(
        self, space: Space, columns: dict[str, np.ndarray], scores: np.ndarray, seed: int
    ) -> None:
        self.space, self.scores = space, scores
        # Standardized, as sklearn does not split a node whose variance is below 1e-16.
        standard = (scores - scores.mean()) / scores.std()
        ranks = {
            name: _ranks(len(dimension.values), columns[name], standard)
            for name, dimension in space.items()
            if isinstance(dimension, Choice)
        }
        features = np.column_stack([_feature(name, columns[name], ranks) for name in space])
        # 70% as in the fanova package, which made the paper's table. Offered every dimension, the
        # trees give a weak one a much smaller share.
        offered = max(7 * len(space) // 10, 1)
        forest = RandomForestRegressor(
            TREES, max_features=offered, oob_score=True, random_state=seed
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # With few trials, some are in every tree's sample.
            forest.fit(features, standard)
        self.r2: float = forest.oob_score_
        self.trees = [Tree(estimator.tree_, space, ranks) for estimator in forest.estimators_]

    @cached_property
    def shares(self) -> dict[Effect, tuple[float, float]]:
        """Each effect's share of the variance: its mean and standard deviation over trees."""
        per_tree = np.array([tree.shares() for tree in self.trees if tree.variance > 1e-12])
        if not len(per_tree):
            return {}
        summary = zip(per_tree.mean(axis=0), per_tree.std(axis=0), strict=True)
        return dict(zip(effects(self.space), summary, strict=True))


def _ranks(count: int, column: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each value's place by mean score; one never tried counts as average.

    The best split of a choice into two sets is a cut in this order, so one column can stand for
    it, and a choice is offered to a split as often as any other dimension.
    """
    means = np.bincount(column, scores, count) / np.bincount(column, minlength=count).clip(1)
    return means.argsort(kind="stable").argsort()


def _feature(name: str, encoded: np.ndarray, ranks: dict[str, np.ndarray]) -> np.ndarray:
    return ranks[name][encoded] if name in ranks else encoded


class Tree:
    """`tree` has a feature for each dimension: a range's quantile, or a choice's `ranks`."""

    def __init__(self, tree: Any, space: Space, ranks: dict[str, np.ndarray]) -> None:
        self._space, self._ranks = space, ranks
        lower, upper, values = _leaf_boxes(tree)
        # Per dimension: each cell's probability, and a leaf-by-cell matrix of 1 / (the leaf's
        # extent) where the leaf covers the cell.
        self._mass: dict[str, np.ndarray] = {}
        self._density: dict[str, np.ndarray] = {}
        self._bounds = {name: (lower[:, i], upper[:, i]) for i, name in enumerate(space)}
        self._extent: dict[str, np.ndarray] = {}
        volume = np.ones(len(values))
        for name, dimension in space.items():
            if isinstance(dimension, Choice):
                mass = np.full(len(dimension.values), 1 / len(dimension.values))
                covers = _covers(*self._bounds[name], ranks[name])
            else:
                mass, covers = _cells(dimension, *self._bounds[name])
            extent = covers @ mass
            volume *= extent
            self._mass[name] = mass
            self._extent[name] = np.where(extent > 0, extent, 1)[:, None]
            self._density[name] = covers / self._extent[name]
        self._mean = volume @ values
        centred = values - self._mean
        self.variance = float(volume @ centred**2)
        self._weights = volume * centred

    def marginal(self, *names: str) -> np.ndarray:
        """The centred prediction on each cell of one or two dimensions, averaged over the rest."""
        return self._integrate([self._density[name] for name in names])

    def predict(self, at: dict[str, np.ndarray]) -> np.ndarray:
        """Likewise, not centred, on a grid of the encoded values in `at`."""
        densities = [
            _covers(*self._bounds[name], _feature(name, values, self._ranks)) / self._extent[name]
            for name, values in at.items()
        ]
        return self._mean + self._integrate(densities)

    def _integrate(self, densities: list[np.ndarray]) -> np.ndarray:
        first = densities[0].T * self._weights
        return first.sum(axis=1) if len(densities) == 1 else first @ densities[1]

    def shares(self) -> list[float]:
        mass = self._mass
        main = {name: mass[name] @ self.marginal(name) ** 2 for name in self._space}
        pairs = [
            mass[a] @ self.marginal(a, b) ** 2 @ mass[b] - main[a] - main[b]
            for a, b in combinations(self._space, 2)
        ]
        return [min(max(part / self.variance, 0.0), 1.0) for part in (*main.values(), *pairs)]


def _leaf_boxes(tree: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each leaf's box, `lower < x <= upper`, and its prediction."""
    lower = np.full((tree.node_count, tree.n_features), -np.inf)
    upper = -lower
    left, right = tree.children_left, tree.children_right
    nodes = np.array([0])
    while len(nodes := nodes[left[nodes] >= 0]):
        for children, tightened in ((left[nodes], upper), (right[nodes], lower)):
            lower[children], upper[children] = lower[nodes], upper[nodes]
            tightened[children, tree.feature[nodes]] = tree.threshold[nodes]
        nodes = np.r_[left[nodes], right[nodes]]
    leaves = left < 0
    return lower[leaves], upper[leaves], tree.value[leaves, 0, 0]


def _covers(lower: np.ndarray, upper: np.ndarray, points: np.ndarray) -> np.ndarray:
    return (lower[:, None] < points) & (points <= upper[:, None])


def _cells(dimension: Range, lower: np.ndarray, upper: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probability of each cell of a range, and which leaves cover which cells."""
    edges = np.unique(np.r_[lower, upper])
    below = [0.0, *(_mass_below(dimension, edge) for edge in edges[1:-1].tolist()), 1.0]
    return np.diff(below), _covers(lower, upper, edges[1:])


def _mass_below(dimension: Range, threshold: float) -> float:
    """The chance of drawing a value that a split at `threshold` sends to the left."""
    if not dimension.integer:
        return threshold
    nearest = dimension.from_unit(threshold)
    left = float(np.float32(dimension.to_unit(nearest))) <= threshold  # Trees see float32.
    return dimension.to_unit(nearest + (0.5 if left else -0.5))
