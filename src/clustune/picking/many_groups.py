"""Find groups that are too many for the pool's sample, where they lie clearly apart.

The constants were chosen on planted groups, single clouds and curves.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from clustune.algorithms.neighbours import as_graph, fuzzy_graph
from clustune.core.costs import imported
from clustune.core.layout import Layout, Role
from clustune.core.matrix import Matrix, is_sparse
from clustune.core.thread_limits import thread_limits
from clustune.kernels.nearest import nearest_among, neighbour_lists
from clustune.picking.assigner import Assigner
from clustune.picking.centres import centres, k_means
from clustune.picking.repeats import rounding_steps
from clustune.picking.views import View, apply, apply_in_parts

MOST_ROWS = 50_000
_FEWEST_GROUPS = 40  # The pool finds fewer, and weighs them against coarser ones.
_FEWEST_VALUES = 20  # of a column; any crossing of coarser ones lies apart
_FITTED_ROWS = 3000
_NEIGHBOURS = 9  # with the row itself
_LEAST_LINK = 0.02  # of a part's edges, for it to join the part that they lead to
_LEAST_APART = 4.8  # deviations between neighbours; the cells of an even cloud have up to 4
_LEAST_SOUND_SHARE = 0.8  # of the rows
_LONG = 2  # times the usual variance along a part
_LEAST_WAIST = 3.3  # deviations between its halves; those of one Gaussian have 2.7
_FEWEST_ROWS = 6  # of a group
_NEAR_COUNT = 1.25  # A wanted number within this factor of the groups' is reached by k-means.
_EXEMPLARS = 25  # of each group, which place all other rows


@dataclass(frozen=True)
class ManyGroups:
    assigner: Assigner  # whose one opinion is the groups
    usual_share: float  # of the rows, in the median group

    def __call__(self, X: Matrix) -> np.ndarray:
        groups = self.assigner.opinions[0]
        return self.assigner.place(
            self.assigner.near(X), groups, np.arange(groups.max() + 1), False
        )


def many_groups(
    X: Matrix, layout: Layout, rows: np.ndarray, wanted: tuple[int, int] | None, threads: int = 1
) -> ManyGroups | None:
    """Among the first `rows`, which come in random order."""
    rows = rows[:MOST_ROWS]
    too_few = len(rows) < _FEWEST_GROUPS * _FEWEST_ROWS
    if is_sparse(X) or too_few or (wanted and wanted[1] < _FEWEST_GROUPS):
        return None
    if not (view := _measurements(X[rows[:_FITTED_ROWS]], layout)):
        return None
    parts = np.array_split(rows, len(rows) // _FITTED_ROWS + 1)
    # Rounding makes no groups, though each age in years lies clearly apart from the next.
    steps, random = rounding_steps(X[rows[:_FITTED_ROWS]]), np.random.default_rng(0)
    spread_out = (X[part] + steps * random.uniform(-0.5, 0.5, X[part].shape) for part in parts)
    points = np.vstack([apply(view.operations, part) for part in spread_out]).astype(np.float32)
    near = nearest_among(points, points, _NEIGHBOURS, threads)
    labels = _linked_parts(fuzzy_graph(near["neighbours"], near["distances"]))
    if labels.max() + 1 < _FEWEST_GROUPS or not _lie_apart(points, labels):
        return None
    labels = _with_pairs_parted(points, labels)
    if wanted and (count := int(np.clip(labels.max() + 1, *wanted))) != labels.max() + 1:
        if not 1 / _NEAR_COUNT < count / (labels.max() + 1) < _NEAR_COUNT:
            return None
        labels = _recounted(points, labels, count, threads)
    kept = pd.Series(labels).groupby(labels).cumcount().to_numpy() < _EXEMPLARS
    exemplars = np.vstack(list(apply_in_parts(view.operations, X[rows[kept]])))
    assigner = Assigner(view.operations, exemplars, labels[None, kept].astype(np.int16))
    return ManyGroups(assigner, float(np.median(np.bincount(labels))) / len(labels))


def _measurements(X: np.ndarray, layout: Layout) -> View | None:
    values = (np.diff(np.sort(X, axis=0), axis=0) > 0).sum(axis=0) + 1
    kept = np.flatnonzero((layout.roles <= Role.AXIS) & (values >= _FEWEST_VALUES))
    if not len(kept):
        return None
    return View(X).then("columns", kept=kept).standardized().components().normalized()


def _linked_parts(graph: Any) -> np.ndarray:
    """From single rows, each part joins the one that it has most edges to, while those count."""
    labels = np.arange(graph.shape[0])
    while True:
        outward = (graph - sparse.diags_array(graph.diagonal())).tocsr()
        strongest = outward.max(axis=1).toarray().ravel()
        small = np.bincount(labels) < _FEWEST_ROWS
        joins = strongest > np.where(small, 0, _LEAST_LINK * graph.sum(axis=1))
        if not joins.any():
            return labels
        mates = np.where(joins, outward.argmax(axis=1), np.arange(len(joins)))
        merged = connected_components(as_graph(mates[:, None], np.ones((len(mates), 1))))[1]
        members = sparse.csr_array((np.ones(len(merged)), merged, np.arange(len(merged) + 1)))
        labels, graph = merged[labels], (members.T @ graph @ members).tocsr()


def _with_pairs_parted(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Two groups that touch are one part, longer than the others and with a waist."""
    members = list(pd.Series(labels).groupby(labels).indices.values())
    usual = np.median([_along_its_length(points[rows]).var() for rows in members])
    labels, count = labels.copy(), len(members)
    while members:
        rows = members.pop()
        along = _along_its_length(points[rows])
        if along.var() < _LONG * usual:
            continue
        side = k_means(along[:, None], along > 0) > 0
        if min(side.sum(), (~side).sum()) < _FEWEST_ROWS:
            continue
        middles = np.array([along[~side].mean(), along[side].mean()])
        spread = (along - middles[side.astype(int)]).std()
        if np.ptp(middles) > _LEAST_WAIST * spread:
            labels[rows[side]], count = count, count + 1
            members += [rows[side], rows[~side]]
    return labels


def _along_its_length(points: np.ndarray) -> np.ndarray:
    centred = points - points.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]


def _lie_apart(points: np.ndarray, labels: np.ndarray) -> bool:
    """Each group from its nearest, along the line between them. Pieces of a curve do not."""
    middles, sizes = centres(points, labels), np.bincount(labels)
    nearest = neighbour_lists(middles, k=1)
    gaps, mates = nearest["distances"][:, 0], nearest["neighbours"][:, 0]
    lines = (middles[mates] - middles) / np.maximum(gaps, 1e-30)[:, None]
    along = np.einsum("ij,ij->i", points - middles[labels], lines[labels])
    sound = gaps > _LEAST_APART * np.sqrt(np.bincount(labels, along**2) / sizes)
    return bool(min(sound.mean(), sizes @ sound / len(labels)) >= _LEAST_SOUND_SHARE)


def _recounted(points: np.ndarray, labels: np.ndarray, count: int, threads: int) -> np.ndarray:
    """From the centres of the largest groups, and from the rows furthest from theirs."""
    middles = centres(points, labels)
    furthest = np.argsort(-np.linalg.norm(points - middles[labels], axis=1), kind="stable")
    largest = np.argsort(-np.bincount(labels), kind="stable")
    starts = np.vstack([middles[largest], points[furthest[:count]]])[:count]
    means = imported("sklearn.cluster").KMeans(count, init=starts, max_iter=10)
    with thread_limits({"openmp": threads}):  # That import may have brought OpenMP.
        return means.fit_predict(points)
