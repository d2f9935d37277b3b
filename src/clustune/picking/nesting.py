"""Set one partition among coarser and finer ones, all nested.

Each cluster is cut into parts, and the parts are put in a row with a gap between each and the
next. Any level is then that row, broken at the gaps above some height.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import cophenet, leaves_list, linkage
from scipy.spatial.distance import pdist, squareform

from clustune.core.partition import cut
from clustune.kernels.distances import squared_table
from clustune.kernels.tallies import co_association
from clustune.picking.assigner import Assigner
from clustune.picking.centres import centres
from clustune.picking.pool import first_twins
from clustune.picking.trees import WARD, Tree
from clustune.scoring.agreement import agreements, crosstab

LEVELS = 6

# Chosen on half of the families of docs/picking.md.
_PARTS = 64  # in all, shared among the clusters by their sizes
_FEWEST_PARTS = 4  # of a cluster that has the rows for them
_FEWEST_ROWS = 3  # of a part
_MOST_UNEVEN = 20  # A part holds one row in so many of its cluster, unless it was a cluster.
_NEARNESS = 0.1  # the weight of distance, beside the share of opinions that part two rows
_SPREAD = 0.002  # the ARI that a level is worth for lying one step from the nearest other
_STEP = np.log(2)  # in log clusters
_TRIED_COUNTS = 48


@dataclass(frozen=True)
class Nesting:
    parts: np.ndarray  # of each exemplar
    gaps: np.ndarray  # ranks from 1
    height: int  # that gives the partition itself
    heights: list[int]  # of all levels, coarse to fine


def nest(
    labels: np.ndarray, assigner: Assigner, least_share: float, former: np.ndarray | None = None
) -> Nesting:
    """`labels` are those of the exemplars. No part is to hold under `least_share` of them.

    `former` has small clusters that a finer level is to show, and -1 for the other exemplars.
    """
    least = max(int(np.ceil(least_share * len(labels))), _FEWEST_ROWS)
    kept = np.full(len(labels), -1) if former is None else _kept(former, labels, assigner, least)
    parts = _parts(labels, kept, assigner, least)
    homes = np.zeros(parts.max() + 1, int)
    homes[parts] = labels
    if len(homes) == 1:
        return Nesting(parts, np.empty(0, int), 0, [0])
    apart = _apart(parts, assigner)
    tree = linkage(squareform(apart + 2 * apart.max() * (homes[:, None] != homes)), "average")
    order = leaves_list(tree)
    gaps = squareform(cophenet(tree))[order[:-1], order[1:]].argsort(kind="stable").argsort() + 1
    parts, height = order.argsort()[parts], len(homes) - len(np.unique(homes))
    sides = np.pad(gaps, 1, constant_values=len(homes))
    alone_below = np.minimum(sides[:-1], sides[1:])[parts[kept >= 0]].min(initial=len(homes))
    heights = _best_heights(parts, gaps, height, alone_below, assigner.opinions)
    return Nesting(parts, gaps, height, heights)


def _kept(former: np.ndarray, labels: np.ndarray, assigner: Assigner, least: int) -> np.ndarray:
    """Of each former cluster, the rows in its main home, if they and the rest can be parts."""
    former, kept = former[first_twins(assigner.points)], np.full(len(labels), -1)
    for one in np.unique(former[former >= 0]):
        at_home = labels == np.bincount(labels[former == one]).argmax()
        rows = at_home & (former == one)
        if least <= rows.sum() <= (at_home & (kept < 0)).sum() - least:
            kept[rows] = one
    return kept


def _parts(labels: np.ndarray, kept: np.ndarray, assigner: Assigner, least: int) -> np.ndarray:
    parts = kept.copy()
    for label in np.unique(labels):
        rows = np.flatnonzero((labels == label) & (kept < 0))
        first = parts.max() + 1
        parts[rows] = first
        if len(rows) < 2 * least:
            continue
        opinions = assigner.opinions[:, rows]
        together = co_association(opinions, np.full(len(opinions), 1 / len(opinions)))
        squares = squared_table(assigner.points[rows].astype(float))
        apart = np.sqrt(np.maximum(1 - together, 0) + np.float32(_NEARNESS) * squares)
        most = max(_PARTS * len(rows) // len(labels), _FEWEST_PARTS)
        smallest = max(least, len(rows) // _MOST_UNEVEN)
        if cuts := list(Tree.of(apart, WARD).cuts(range(2, most + 1), smallest, apart)):
            parts[rows] = first + cuts[-1][first_twins(assigner.points[rows])]
    return np.unique(parts, return_inverse=True)[1]


def _apart(parts: np.ndarray, assigner: Assigner) -> np.ndarray:
    """Between each two parts."""
    sizes, together = np.bincount(parts)[:, None], np.zeros((parts.max() + 1,) * 2)
    for opinion in assigner.opinions:
        shares = crosstab(parts, opinion).astype(np.float32) / sizes.astype(np.float32)
        together += shares @ shares.T / len(assigner.opinions)
    distances = pdist(centres(assigner.points, parts)) + 1e-9
    return squareform(squareform(1 - together, checks=False).clip(0) + _NEARNESS * distances)


def _best_heights(
    parts: np.ndarray, gaps: np.ndarray, height: int, below: int, opinions: np.ndarray
) -> list[int]:
    """Each next level most raises the expected ARI of the best. The finest is `below` a height."""
    own = len(gaps) + 1 - height
    tried = np.geomspace(2, len(gaps) + 1, _TRIED_COUNTS).round().astype(int)
    counts = np.append(own, np.setdiff1d(tried, own))
    heights = len(gaps) + 1 - counts
    fits = agreements(np.array([cut(gaps, one)[parts] for one in heights]), opinions)
    chosen = [0]
    while len(chosen) < min(LEVELS, len(counts)):
        away = np.abs(np.log(counts[:, None] / counts[chosen])).min(axis=1)
        gains = np.maximum(fits, fits[chosen].max(axis=0)).mean(axis=1)
        gains += _SPREAD * (1 - np.abs(np.log(np.maximum(away, 1e-9) / _STEP)))
        if len(chosen) == LEVELS - 1 and heights[chosen].min() >= below:
            gains[heights >= below] = -np.inf
        chosen.append(int(np.where(away > 0, gains, -np.inf).argmax()))
    return sorted(heights[chosen].tolist(), reverse=True)
