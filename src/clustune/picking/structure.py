"""Whether rows fall into groups, rather than being one cloud.

Either of two signs tells so. A valley: seen along any line, one cloud has one peak. A bottleneck:
the graph of near rows falls apart more easily than that of a plain cloud with the same spreads.

The constants were chosen on some of the clouds and sets of docs/picking.md.
"""

from collections.abc import Iterator

import numpy as np
from scipy import linalg
from scipy.special import xlogy

from clustune.core.layout import Layout
from clustune.picking.geometry import Cloud
from clustune.picking.pool import Candidate, Pool
from clustune.picking.repeats import rounding_steps
from clustune.picking.views import View, two_valued

Random = np.random.Generator

_CHANCE = 0.05  # roughly, that one of many valleys or relations passes by luck
_AXES = 12
_MOST_COLUMNS = 500  # to look along, or of counts to compare
_MOST_SPREADS = 4  # A value further from its column's mean counts as this far.
_LEAST_FILLED = 3  # rows, for a column of counts to be used

_EDGES = 16  # of the stretches that a line is cut into
_FEWEST_VALUES = 6
_EVEN_SHARE = 0.75  # of the steps between a column's values are equal, if it is rounded
_LINE_AXES = 8  # With more, or with fewer rows for each, a line could find a valley in anything.
_ROWS_PER_AXIS = 10
_LINES = 8  # for each clustering

_GRAPH_ROWS = 500
_FEWEST_GRAPH_ROWS = 24
_NEIGHBOURS = 8  # with the row itself
_ROWS_PER_PART = 6
_DRAWS = 3  # of each plain cloud
_LEAST_FLOW = 2e-3  # so that a graph in pieces has a logarithm
_BOTTLENECK = 0.7  # at most, of the flow in a plain cloud
_BOTTLENECK_OF_TEXT = 0.55  # A sentence model makes lumps even of random words.
_QUARTILES_APART = 1.349  # standard deviations, in a Gaussian


def has_groups(pool: Pool, layout: Layout, chosen: list[Candidate], random: Random) -> bool:
    """`chosen` says where to look."""
    X = pool.given.points.astype(float)
    sources = layout.sources[pool.given.operations[0][1]["kept"]]
    if pool.kind == "counts":
        spaces = _spaces_of_counts(X)
    elif pool.kind == "text":  # A word is there or not, so any common one would make a valley.
        spaces = [View(X[:, sources == sources[0]]).unit().components(_AXES).points]
    elif _a_column_has_a_valley(X):
        return True
    else:
        spaces = _spaces_of_table(X, sources if pool.kind == "mixed table" else None, random)
    if any(_a_line_has_a_valley(points, chosen) for points in spaces):
        return True
    limit = _BOTTLENECK_OF_TEXT if pool.kind == "text" else _BOTTLENECK
    return bool(spaces) and any(_least_flow(part, random) < limit for part in _parts(spaces[0]))


# The pool's views will not do: some bend one cloud in two, as a cosine does a long one.


def _spaces_of_table(X: np.ndarray, sources: np.ndarray | None, random: Random) -> list[np.ndarray]:
    """The leading axes of the evened columns; then, if they may share a unit, of the given ones."""
    flags = two_valued(X)
    telling = ~flags | _related(X, flags, np.arange(X.shape[1]) if sources is None else sources)
    if not telling.any():
        return []
    X, flags = X[:, telling], flags[telling]
    steps = rounding_steps(X)
    spread_out = X + steps * random.uniform(-0.5, 0.5, X.shape)  # Rounding makes no groups.
    tail_sides = np.where((View(X).standardized().points ** 3).mean(axis=0) < 0, -1, 1)
    evened = View(spread_out * tail_sides).unskewed().standardized(_MOST_SPREADS).points
    evened[:, flags] = 2 * spread_out[:, flags] / steps[flags]  # A rare one weighs no more.
    spaces = [evened, spread_out] if sources is None else [evened]
    return [View(points).components(_AXES).points for points in spaces]


def _related(X: np.ndarray, flags: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Which flags are of a category that goes with another column. One alone is no grouping."""
    rows, width = X.shape
    Z = View(X).standardized().points.astype(np.float32)
    squares = (Z[:, flags].T @ Z / rows) ** 2
    squares[sources[flags, None] == sources] = 0
    beyond_chance = rows * squares.max(axis=1) > 2 * np.log(width**2 / _CHANCE)
    return np.isin(sources, sources[flags][beyond_chance])


def _spaces_of_counts(X: np.ndarray) -> list[np.ndarray]:
    """The leading axes of Pearson's residuals, in which a row's depth has no part."""
    filled = (X > 0).sum(axis=0)
    fullest = np.argsort(-filled, kind="stable")[: 2 * _MOST_COLUMNS]
    X = np.maximum(X[:, fullest[filled[fullest] >= _LEAST_FILLED]], 0)
    if not X.size:
        return []
    expected = np.outer(X.sum(axis=1), X.sum(axis=0)) / X.sum() + 1e-300
    residuals = np.arcsinh((X - expected) / np.sqrt(expected) / 2)  # It damps the rare columns'.
    return [View(residuals).standardized().components(_AXES).points]


def _a_column_has_a_valley(X: np.ndarray) -> bool:
    """Each value counts once, so that a ceiling, a favourite answer or a filled gap is no peak."""
    widest = np.argsort(-X.var(axis=0), kind="stable")[:_MOST_COLUMNS]
    for column in X.T[widest]:
        values = np.unique(column)
        steps = np.diff(values)
        # Values that fill a grid stand for more than one row each.
        weight = 2 if np.isclose(steps, steps.min(), atol=0).mean() >= _EVEN_SHARE else 1
        if weight * _valley(values) > np.log(len(values) * len(widest) / _CHANCE):
            return True
    return False


def _a_line_has_a_valley(points: np.ndarray, chosen: list[Candidate]) -> bool:
    """All rows are put on each line: those of two clusters alone could have a waist.

    Equal places count once, or far rows that were cut back to one limit would make a peak.
    """
    points = points[:, : np.clip(len(points) // _ROWS_PER_AXIS, 1, _LINE_AXES)]
    lines = [line for candidate in chosen for line in _lines(points, candidate.labels)]
    return any(
        _valley(np.unique(points @ line)) > np.log(len(points) * len(lines) / _CHANCE)
        for line in lines
    )


def _lines(points: np.ndarray, labels: np.ndarray) -> Iterator[np.ndarray]:
    """The directions that best tell each of the largest clusters from its nearest: Fisher's."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return
    centres = np.zeros((len(sizes), points.shape[1]))
    np.add.at(centres, labels, points / sizes[labels, None])
    pairs = set()
    for one in np.argsort(-sizes, kind="stable")[:_LINES]:
        distances = np.linalg.norm(centres - centres[one], axis=1)
        distances[one] = np.inf
        pairs.add(tuple(sorted((one, distances.argmin()))))
    for one, other in sorted(pairs):
        inside = np.isin(labels, (one, other))
        errors = points[inside] - centres[labels[inside]]
        scatter = errors.T @ errors
        ridge = (scatter.trace() / len(errors) or 1.0) * np.eye(len(scatter))
        yield np.linalg.solve(scatter + ridge, centres[one] - centres[other])


def _valley(values: np.ndarray) -> float:
    """The best evidence that a stretch of the sorted values is thinner than one on each side.

    It is a log likelihood ratio against equal density, on the side where that is less.
    """
    if len(values) < _FEWEST_VALUES:
        return 0.0
    widest = np.diff(values)[2:-2].argmax() + 2
    evenly = np.linspace(0, len(values) - 1, _EDGES).round().astype(int)
    ranks = np.unique([*evenly, widest, widest + 1])
    counts = ranks - ranks[:, None]  # from one edge to another
    widths = np.maximum(values[ranks] - values[ranks, None], 1e-12 * (np.ptp(values) or 1))
    starts, ends = np.triu_indices(len(ranks), 1)
    count, width = counts[starts, ends, None], widths[starts, ends, None]

    def evidence(side_counts: np.ndarray, side_widths: np.ndarray) -> np.ndarray:
        side_counts = np.maximum(side_counts, 0)
        density = (count + side_counts) / (width + side_widths)
        ratios = xlogy(side_counts, side_counts / side_widths / density)
        ratios += xlogy(count, count / width / density)
        return np.where(side_counts / side_widths > density, ratios, 0).max(axis=1)

    before = evidence(counts.T[starts], widths.T[starts])
    after = evidence(counts[ends], widths[ends])
    return float(np.minimum(before, after).max())


def _parts(points: np.ndarray) -> Iterator[np.ndarray]:
    """A sample; and of many rows those around the first, since a sample thins small groups out."""
    yield points[:_GRAPH_ROWS]
    if len(points) > 2 * _GRAPH_ROWS:
        distances = np.linalg.norm(points - points[0], axis=1)
        yield points[np.argsort(distances, kind="stable")[:_GRAPH_ROWS]]


def _least_flow(points: np.ndarray, random: Random) -> float:
    """Over any number of parts, as a share of that in a Gaussian or a uniform cloud."""
    if len(points) < _FEWEST_GRAPH_ROWS:
        return 1.0
    points = View(points).components(_AXES).normalized().points
    low, high = np.quantile(points, [0.25, 0.75], axis=0)
    # An axis that only a few far rows stretch is short for all the others.
    spreads = np.minimum(points.std(axis=0), (high - low) / _QUARTILES_APART)

    def flows_like(draw: np.ndarray) -> np.ndarray:
        return _flows(np.linalg.qr(draw - draw.mean(axis=0))[0] * spreads)

    gaussian = np.mean([flows_like(random.normal(size=points.shape)) for _ in range(_DRAWS)], 0)
    uniform = np.mean([flows_like(random.random(points.shape)) for _ in range(_DRAWS)], 0)
    return float(np.exp((_flows(points) - np.minimum(gaussian, uniform)).min()))


def _flows(points: np.ndarray) -> np.ndarray:
    """The logs of the neighbour graph's least Laplacian eigenvalues.

    The kth is small where the graph can be cut into k + 1 parts with few links between them.
    """
    rows = len(points)
    links = np.zeros((rows, rows), np.float32)
    np.put_along_axis(links, Cloud(points).neighbours[:, 1:_NEIGHBOURS], 1, axis=1)
    links = links + links.T
    scales = links.sum(axis=1) ** -0.5
    eigenvalues = 1 - linalg.eigvalsh(links * scales * scales[:, None])[::-1]
    return np.log(np.maximum(eigenvalues[1 : rows // _ROWS_PER_PART], 0) + _LEAST_FLOW)
