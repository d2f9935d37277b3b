"""A representation for an outcome: what each column adds to a boosted model's prediction.

Rows are near in it if they have like outcomes for like reasons. Bins of the prediction alone would
join groups that have nothing else in common.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from clustune.core.matrix import Matrix
from clustune.kernels.threads import in_parallel
from clustune.picking.operations import columns, leaves
from clustune.picking.repeats import fingerprints
from clustune.picking.views import View

MOST_ROWS = 8000  # to learn from
_FOLDS = 4
_TREES, _LEAVES, _RATE, _SHARE = 60, 8, 0.12, 0.6  # Each tree sees that share of the rows.
_NODES = 2 * _LEAVES - 1
_MOST_COLUMNS = 200
_MOST_AXES = 16
_PREDICTION = 1.0  # its weight beside the columns' contributions
_STANDARD_ERRORS = 3.5  # by which unseen rows must follow the predictions, or nothing is found


@dataclass(frozen=True)
class Contributions:
    view: View  # of the rows that it learnt from
    held_out: np.ndarray  # the same rows in that view, each by a model that did not see it


def contributions(
    X: Matrix, sources: np.ndarray, y: np.ndarray, weights: np.ndarray, seed: int, threads: int
) -> Contributions | None:
    """None if the columns say nothing of `y`. `sources` groups X's columns, as a layout's do."""
    if y.shape[1] == 1 and len(np.unique(y)) > 2:  # A few far values must not take all the trees.
        y = y.clip(*np.quantile(y, [0.005, 0.995]))
    y = y - np.average(y, axis=0, weights=weights)
    y, weights = y / (np.abs(y).max() or 1), weights / weights.mean()
    # Equal rows share a fold, or one would give the other away.
    folds = pd.factorize(fingerprints(X))[0] % _FOLDS
    # Among many idle columns, whole trees learn more noise than a weak signal is worth.
    tried = (_cross_fitted(X, y, weights, folds, size, seed, threads) for size in (_LEAVES, 2))
    if not (fitted := next(filter(None, tried), None)):
        return None
    (*others, whole), count = fitted

    used = np.unique(sources[np.concatenate([model.kept for model in (*others, whole)])])
    places = np.searchsorted(used, sources)
    full = View(X).then("columns", kept=whole.kept)
    points = leaves(full.points, **whole.arrays(count, places, len(used)))
    axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][:_MOST_AXES].T
    axes = axes / np.sqrt((points @ axes).var(axis=0).sum())

    def reduced(model: _Boosted) -> dict[str, np.ndarray]:
        arrays = model.arrays(count, places, len(used))
        return arrays | {"values": arrays["values"] @ axes}

    view = full.then("leaves", **reduced(whole))
    held_out = np.empty_like(view.points)
    for fold, model in enumerate(others):
        rows = np.flatnonzero(folds == fold)
        held_out[rows] = leaves(columns(X[rows], model.kept), **reduced(model))
    return Contributions(view, held_out)


def _cross_fitted(
    X: Matrix,
    y: np.ndarray,
    weights: np.ndarray,
    folds: np.ndarray,
    size: int,
    seed: int,
    threads: int,
) -> "tuple[list[_Boosted], int] | None":
    """A model without each fold, one of all rows, and the best number of trees; if they predict."""
    seen = [np.flatnonzero(folds != fold) for fold in range(_FOLDS + 1)]  # The last sees all.
    models = in_parallel(lambda r: _Boosted(X[r], y[r], weights[r], size, seed), seen, threads)
    stages = np.zeros((_TREES, *y.shape))
    for fold, model in enumerate(models[:_FOLDS]):
        stages[:, folds == fold] = model.stages(X[np.flatnonzero(folds == fold)])
    gains = (weights * ((y**2).sum(axis=1) - ((y - stages) ** 2).sum(axis=2))).mean(axis=1)
    best = int(gains.argmax())
    follows = weights * (y * stages[best]).sum(axis=1)
    is_clear = follows.mean() > _STANDARD_ERRORS * follows.std() / np.sqrt(len(y))
    return (models, best + 1) if is_clear and gains[best] > 0 else None


class _Boosted:
    """Trees on squared error, which suits a number, a yes or no and classes alike."""

    def __init__(self, X: Matrix, y: np.ndarray, weights: np.ndarray, size: int, seed: int) -> None:
        """Each tree has at most `size` leaves."""
        self.kept, self._trees = _most_related(X, y), list[Any]()
        X, left = columns(X, self.kept).astype(np.float32), y.copy()
        random, least = np.random.default_rng(seed), int(np.clip(len(y) // 40, 3, 20))
        for _ in range(_TREES):
            rows = random.permutation(len(y))[: round(_SHARE * len(y)) or 1]
            tree = DecisionTreeRegressor(
                max_leaf_nodes=size, min_samples_leaf=least, random_state=seed % 2**32
            )
            self._trees.append(tree.fit(X[rows], left[rows], weights[rows]).tree_)
            left -= _RATE * self._trees[-1].predict(X).reshape(y.shape)

    def stages(self, X: Matrix) -> np.ndarray:
        """The prediction after each tree."""
        X = columns(X, self.kept).astype(np.float32)
        return _RATE * np.cumsum([tree.value[tree.apply(X), :, 0] for tree in self._trees], axis=0)

    def arrays(self, count: int, sources: np.ndarray, width: int) -> dict[str, np.ndarray]:
        """The first trees, for `leaves`. A split's change in the prediction goes to its column."""
        features, thresholds = np.zeros((count, _NODES), int), np.zeros((count, _NODES))
        children = np.tile(np.arange(_NODES)[:, None], (count, 1, 2))  # A leaf leads to itself.
        values = np.zeros((count, _NODES, width + 1, self._trees[0].n_outputs))
        for at, tree in enumerate(self._trees[:count]):
            for node in np.flatnonzero(tree.children_left >= 0):  # A parent comes first.
                pair = [tree.children_left[node], tree.children_right[node]]
                features[at, node], thresholds[at, node] = tree.feature[node], tree.threshold[node]
                children[at, node], values[at, pair] = pair, values[at, node]
                change = _RATE * (tree.value[pair, :, 0] - tree.value[node, :, 0])
                values[at, pair, sources[self.kept[tree.feature[node]]]] += change
                values[at, pair, width] += _PREDICTION * change
        values = values.reshape(count, _NODES, -1)
        return {
            "features": features,
            "thresholds": thresholds,
            "children": children,
            "values": values,
        }


def _most_related(X: Matrix, y: np.ndarray) -> np.ndarray:
    """All columns, or of very many those most correlated with `y`."""
    if X.shape[1] <= _MOST_COLUMNS:
        return np.arange(X.shape[1])
    spread = np.sqrt(np.maximum((X * X).mean(axis=0) - X.mean(axis=0) ** 2, 1e-300))
    related = np.linalg.norm(X.T @ (y - y.mean(axis=0)), axis=1) / spread
    return np.sort(np.argsort(-related, kind="stable")[:_MOST_COLUMNS])
