"""Rows far from the rest, which would set the scale of a search or be missed by its sample.

Those that lie together, with an empty moat around them, are a rare group. The others are wild.
"""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from clustune.algorithms.neighbours import as_graph
from clustune.core.layout import Layout, Role
from clustune.core.matrix import Matrix, is_sparse
from clustune.kernels.nearest import nearest_among
from clustune.picking.rare_groups import NO_GROUPS, RareGroups
from clustune.picking.repeats import rounding_steps
from clustune.picking.views import View, apply_in_parts, two_valued

_TAIL = 0.05  # At most this share of the rows lies beyond a gap as wide as the column's range,
_THIN_TAIL, _RANGES_AWAY = 0.01, 5  # and this share so many ranges away, gap or none.
_WILD_LENGTHS = 3  # A wild row is so many times further from the middle than a usual one.
_KNEE = 3  # standard deviations, beyond which distances count on a log scale
_MOST_COLUMNS = 1000
_LANDMARKS = 1000
_LANDMARKS_IN_REACH = 16  # A group with fewer of them, about one row in 60, is rare.
_FAR = 2  # A rare group's reach is so many times the usual one, and its own.
_MOST_SUSPECTS = 10_000
_GROUP_ROWS = (5, 10)  # A group has one row in _ROWS_PER_GROUP_ROW, kept within these.
_ROWS_PER_GROUP_ROW = 40
_MOST_IN_MOAT = 0.05  # for each row of the group
_STEPS_IN_MOAT = 2.5  # of a rounded column, as one step parts any row from all others
_MOST_GROUPS = 200


def wild_rows(X: Matrix) -> np.ndarray:
    """Which rows lie far out, in one column and overall."""
    if is_sparse(X):  # Its views scale each row, or take logarithms.
        return np.zeros(X.shape[0], bool)
    ordered = np.sort(X, axis=0)
    low, high = -_upper_fence(-ordered[::-1]), _upper_fence(ordered)
    if not (outside := ((low > X) | (high < X)).any(axis=1)).any():
        return outside
    spread = X.clip(low, high).std(axis=0)
    scores = (X - ordered[len(X) // 2]) / np.where(spread > 0, spread, np.inf)
    lengths = np.linalg.norm(scores.clip(-1e100, 1e100), axis=1)
    wild = outside & (lengths > _WILD_LENGTHS * np.median(lengths))
    return wild & (lengths > np.quantile(lengths, 1 - 2 * _TAIL))


def _upper_fence(ordered: np.ndarray) -> np.ndarray:
    """In each sorted column, the last value that is not far above the others."""
    tail, thin = int(_TAIL * len(ordered) + 0.5), int(_THIN_TAIL * len(ordered))
    top = ordered[-tail - 1 :]
    ranges = top[:-1] - ordered[tail]
    before_gap = np.where((np.diff(top, axis=0) > ranges) & (ranges > 0), top[:-1], np.inf)
    middle = ordered[-thin - 1] - ordered[thin]
    far = np.where(middle > 0, ordered[-thin - 1] + _RANGES_AWAY * middle, np.inf)
    return np.minimum(before_gap.min(axis=0, initial=np.inf), far)


def rare_groups(
    X: Matrix, layout: Layout, rows: np.ndarray, wild: np.ndarray, threads: int = 1
) -> RareGroups:
    """Those among `rows`, which come in random order. `wild` marks some of them as suspects."""
    least = int(np.clip(len(rows) // _ROWS_PER_GROUP_ROW, *_GROUP_ROWS))
    if is_sparse(X) or X.shape[1] > _MOST_COLUMNS or len(rows) < 4 * least:
        return NO_GROUPS
    if not (view := _plain_view(X[rows[~wild][:_LANDMARKS]], layout)):
        return NO_GROUPS
    points = np.vstack([part.astype(np.float32) for part in apply_in_parts(view.operations, X)])
    points = points[rows]
    in_reach = int(np.clip(len(view.points) // 20, least, _LANDMARKS_IN_REACH))
    in_reach = min(in_reach, len(view.points))
    reach = nearest_among(points, view.points, in_reach, threads)["distances"][:, -1]
    usual = np.median(reach)
    suspects = np.flatnonzero(wild | (reach > _FAR * usual))
    suspects = suspects[np.argsort(-reach[suspects], kind="stable")[:_MOST_SUSPECTS]]
    if len(suspects) < least:
        return NO_GROUPS
    around = nearest_among(points[suspects], points[suspects], least, threads)
    near, distances = around["neighbours"], around["distances"]
    tight = _FAR * distances[:, -1] < reach[suspects]
    piece = connected_components(as_graph(near, 1.0 * (tight[:, None] & tight[near])))[1]
    sizes = np.bincount(piece)
    largest = np.argsort(-sizes, kind="stable")[: min((sizes >= least).sum(), _MOST_GROUPS)]
    least_moat = max(usual, _STEPS_IN_MOAT * float(rounding_steps(view.points).max()))
    found = []
    for pieces in _far_together([suspects[piece == number] for number in largest], points, reach):
        if whole := _ball(points, points[np.concatenate(pieces)], least_moat):
            found.append(whole)
        elif len(pieces) > 1:
            found += filter(None, (_ball(points, points[rows], least_moat) for rows in pieces))
    if not found:
        return NO_GROUPS
    centres, radii = map(np.array, zip(*found, strict=True))
    return RareGroups(view.operations, centres.astype(float), radii)


def _far_together(
    pieces: list[np.ndarray], points: np.ndarray, reach: np.ndarray
) -> list[list[np.ndarray]]:
    """Pieces that are much nearer to one another than to the usual rows make one group."""
    if not pieces:
        return []
    gaps = squareform(pdist([points[rows].mean(axis=0) for rows in pieces]))
    reaches = np.array([reach[rows].min() for rows in pieces])
    count, groups = connected_components(_FAR * gaps < np.minimum.outer(reaches, reaches))
    return [[pieces[place] for place in np.flatnonzero(groups == n)] for n in range(count)]


def _plain_view(usual: np.ndarray, layout: Layout) -> View | None:
    """Of the measurements alone, since any rare crossing of categories lies apart."""
    spread = usual.clip(*np.quantile(usual, [_THIN_TAIL, 1 - _THIN_TAIL], axis=0)).std(axis=0)
    kept = np.flatnonzero((layout.roles <= Role.AXIS) & (spread > 0) & ~two_valued(usual))
    if not len(kept):
        return None
    middle, knee = np.median(usual[:, kept], axis=0), _KNEE * spread[kept]
    view = View(usual).then("columns", kept=kept)
    return view.then("unskew", which=np.arange(len(kept)), low=middle, knee=knee)


def _ball(
    points: np.ndarray, members: np.ndarray, least_moat: float
) -> tuple[np.ndarray, float] | None:
    """Its centre and its radius to the middle of the moat; None unless that is nearly empty."""
    centre = members.mean(axis=0)
    inner = np.linalg.norm(members - centre, axis=1).max() * 1.001
    # In few dimensions a narrow moat may be empty by chance.
    outer = max(inner * max(1 + 2 / len(centre) ** 0.5, 1.5), inner + least_moat)
    distances = np.linalg.norm(points - centre, axis=1)
    inside = (distances <= inner).sum()
    alone = (distances <= outer).sum() - inside <= _MOST_IN_MOAT * inside
    return (
        (centre, float(inner + outer) / 2) if alone and inside < 2 * _TAIL * len(points) else None
    )
