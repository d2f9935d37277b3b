"""How well many partitions fit one view."""

import numpy as np

from clustune.kernels.tallies import cluster_links, cluster_sums
from clustune.picking.geometry import Cloud
from clustune.scoring.internal import silhouette_widths

# Each measure, and whether more is better.
MEASURES = {
    "modularity": 1,
    "cut": -1,
    "near cut": -1,
    "worst conductance": -1,
    "strongest link": -1,
    "mean link": -1,
    "silhouette": 1,
    "worst silhouette": 1,
    "explained": 1,
}
# What `valleys` and then `gaps` give.
BORDERS = (
    *("worst valley", "mean valley", "worst spread", "mean spread"),
    *("worst usual gap", "worst long gap", "mean usual gap", "mean long gap", "log tree changes"),
)

# Chosen with the pool, on the sets of docs/picking.md. Changing one needs `make picker`.
_ANCHORS = 192  # the rows whose silhouette is taken
_LINKED = 10  # the neighbours that a row has edges to
_NEAR = 2  # and those of the near cut
_LONG_POWER = 6  # A cluster's long edge is the power mean of its edges, with this exponent.
_TRACE = 1e-3  # of an edge, so that a cluster without any has a usual one
_MOST_LOG_GAP = 3
_FIRST_CENTRE = 3  # Rows are counted in bins along a line, and its centres fall in this bin
_CENTRES_APART = 8  # and in the one so many further on.
_BINS = _CENTRES_APART + 2 * _FIRST_CENTRE + 1
_MOST_VALLEY = 1.5  # Above 1, it is a hill.


class Partitions:
    """Their clusters are numbered through, so that one array holds a value for each."""

    def __init__(self, labels: np.ndarray) -> None:
        self.labels = np.ascontiguousarray(labels, np.int16)
        self.counts = labels.max(axis=1).astype(int) + 1
        self.starts = np.cumsum(self.counts) - self.counts
        self.clusters = (self.labels + self.starts[:, None]).astype(np.uint32)
        self.sizes = np.bincount(self.clusters.ravel()).astype(np.float32)
        self.owner = np.repeat(np.arange(len(labels)), self.counts)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def most(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts)

    def sums(self, values: np.ndarray) -> np.ndarray:
        return cluster_sums(self.clusters, values)

    def share_joined(self, neighbours: np.ndarray) -> np.ndarray:
        """Of the edges from each row to its `neighbours`."""
        by_row = np.ascontiguousarray(self.labels.T)
        return np.mean([(by_row[ends] == by_row).mean(axis=0) for ends in neighbours.T], axis=0)


def measure(cloud: Cloud, parts: Partitions) -> np.ndarray:
    """A row of MEASURES for each partition."""
    rows = len(cloud.points)
    volumes, within, links = cluster_links(parts.labels, cloud.neighbours[:, 1 : _LINKED + 1])
    ends = parts.total(volumes)
    kept = parts.total(within) / ends
    chance = parts.total(volumes**2) / ends**2
    near_kept = parts.share_joined(cloud.neighbours[:, 1 : _NEAR + 1])
    conductance = (1 - within / volumes) / (1 - volumes / ends[parts.owner])
    between = (parts.sums(cloud.points) ** 2).sum(axis=1) / parts.sizes
    silhouette, worst_silhouette = _silhouettes(cloud, parts)
    found = {
        "modularity": kept - chance,
        "cut": np.sqrt((1 - kept) / (1 - chance)),
        "near cut": np.sqrt((1 - near_kept) / (1 - chance)),
        "worst conductance": np.sqrt(parts.most(conductance)),
        "strongest link": np.sqrt(parts.most(links)),
        "mean link": np.sqrt(parts.total(links * parts.sizes) / rows),
        "silhouette": silhouette,
        "worst silhouette": worst_silhouette,
        "explained": parts.total(between) / max((cloud.points**2).sum(), 1e-30),
    }
    return np.column_stack([found[name] for name in MEASURES])


def _silhouettes(cloud: Cloud, parts: Partitions) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and the worst cluster's. Rows come in random order, so the first are a sample."""
    own = parts.clusters[:, :_ANCHORS]
    sums = parts.sums(cloud.distances[:, :_ANCHORS])
    widths = silhouette_widths(sums, parts.sizes, own, parts.starts)
    totals = np.bincount(own.ravel(), widths.ravel(), len(sums))
    members = np.bincount(own.ravel(), minlength=len(sums))
    return widths.mean(axis=1), -parts.most(-totals / (members + 1))


def gaps(parents: np.ndarray, lengths: np.ndarray, labels: np.ndarray) -> list[float]:
    """From a spanning tree: each cluster's shortest edge out, over its usual and its long edges.

    Of each log ratio, the worst cluster's and the mean; and how often the tree changes cluster.
    """
    own, other = labels[1:], labels[parents]
    sizes = np.bincount(labels)
    logs = np.log(lengths)
    inside = own == other
    exits = np.full(len(sizes), np.inf)
    np.minimum.at(exits, np.append(own[~inside], other[~inside]), np.tile(logs[~inside], 2))
    edges = np.bincount(own[inside], minlength=len(sizes)) + _TRACE
    usual = (np.bincount(own[inside], logs[inside], len(sizes)) + _TRACE * exits) / edges
    powers = np.exp(_LONG_POWER * (logs[inside] - usual[own[inside]]))
    mean_powers = (np.bincount(own[inside], powers, len(sizes)) + _TRACE) / edges
    long = usual + np.log(mean_powers) / _LONG_POWER
    ratios = np.clip([exits - usual, exits - long], -_MOST_LOG_GAP, _MOST_LOG_GAP)
    changes = np.log((~inside).sum() / (len(sizes) - 1))
    return [*ratios.min(axis=1), *ratios @ sizes / len(labels), changes]


def valleys(points: np.ndarray, labels: np.ndarray) -> list[float]:
    """On the line from each centre to its nearest: the density between them over that at them, and
    the rows' spread. Of each, the worst cluster's and the mean."""
    sizes = np.bincount(labels)
    count = len(sizes)
    centres = cluster_sums(labels[None], points) / np.float32(sizes[:, None])
    products = centres @ centres.T
    gaps = products.diagonal()[:, None] + products.diagonal() - 2 * products
    np.fill_diagonal(gaps, np.inf)
    mates = gaps.argmin(axis=1)
    lines = (centres[mates] - centres) / np.maximum(gaps.min(axis=1), 1e-12)[:, None]
    # Each line takes the rows of its own cluster, and those of its mate.
    order, ends = labels.argsort(kind="stable"), sizes.cumsum()
    row = np.concatenate([order, *(order[ends[mate] - sizes[mate] : ends[mate]] for mate in mates)])
    line = np.tile(np.arange(count), 2).repeat(np.append(sizes, sizes[mates]))
    along = (points @ lines.T)[row, line] - (centres * lines).sum(axis=1)[line]
    homes = labels[row].astype(int)
    errors = (along - (homes != line)) ** 2 / sizes[homes] / 2
    spreads = np.minimum(np.sqrt(np.bincount(line, errors, count)), 1)
    bins = np.floor(_CENTRES_APART * along + (_FIRST_CENTRE + 0.5)).clip(0, _BINS - 1).astype(int)
    heights = np.bincount(_BINS * line + bins, minlength=_BINS * count).reshape(count, _BINS)
    heights = heights[:, 1:-1]  # The outer bins hold all that lies beyond them.
    heights = 1 + heights[:, :-2] + heights[:, 1:-1] + heights[:, 2:]
    start, between, end = np.split(heights, [_FIRST_CENTRE, -_FIRST_CENTRE], axis=1)
    peaks = np.minimum(start.max(axis=1), end.max(axis=1))
    depths = np.minimum(between.min(axis=1) / peaks, _MOST_VALLEY)
    shares = sizes / len(labels)
    return [depths.max(), float(depths @ shares), spreads.max(), float(spreads @ shares)]
