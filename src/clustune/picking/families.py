"""The clusterings that each family of methods makes of one view."""

from collections.abc import Iterable, Iterator

import numpy as np

from clustune.picking.attributes import Attributes
from clustune.picking.centres import k_means, mixture
from clustune.picking.geometry import NEIGHBOURS, Cloud
from clustune.picking.graphs import louvain, smooth_vectors, spectral
from clustune.picking.representations import FEW_DIMENSIONS
from clustune.picking.trees import AVERAGE, SINGLE, WARD, Tree

METHODS = (
    *("ward", "kmeans", "gmm", "gmm-tied", "average", "density", "spectral", "spectral-local"),
    *("louvain", "layout-kmeans", "layout-average", "layout-density"),
    *("latent-class", "k-prototypes"),
)

# Chosen by comparing pools on the sets of docs/picking.md. Changing one needs `make picker`.
_COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 30, 40)
_ROWS_PER_CLUSTER = 4  # at least, for one of those counts to be tried
_MANY = (50, 65, 80, 100, 125, 155, 200, 260)
_ROWS_PER_CLUSTER_OF_MANY = 8
_MOST_SPECTRAL = 50  # clusters, as its time grows with their square
_MOST_LATENT = 24
_WANTED_COUNTS = 12  # spread over a range that the user asks for
_RESOLUTIONS = (0.05, 0.1, 0.2, 0.35, 0.6, 1.0, 1.6, 2.5, 4.0)
_FINE_RESOLUTIONS = (7.0, 12.0, 20.0)
_ROWS_PER_RESOLUTION = 100  # at least, for one of those to be tried
_ROWS_PER_BRANCH_ROW = 100  # A tree's branch is a cluster if it holds one row in so many,
_BRANCH_ROWS = (3, 15)  # kept within these.
_ROWS_PER_NEIGHBOUR = 10
_FEWEST_NEIGHBOURS = 6
_CORE_NEIGHBOUR = 3  # whose distance tells a row's density
_LAYOUT_CORE_NEIGHBOUR = 5
_MIXTURE_AXES = 8
_TIED_MIXTURE_AXES = 12
_MOST_MIXED_IN_FEW_DIMENSIONS = 30  # clusters
_MOST_MIXED = 8
_MOST_FULL_MIXTURES = 4  # of a view with more than a few dimensions
_MOST_DENSITY_CUTS = 6  # likewise

Found = tuple[str, dict[str, float], np.ndarray]  # a method, its setting, and labels


def cluster_counts(rows: int, wanted: tuple[int, int] | None) -> list[int]:
    """The usual ones, since a clustering is judged beside coarser and finer ones, and more."""
    counts = {k for k in _COUNTS if k <= max(rows / _ROWS_PER_CLUSTER, 2)}
    counts |= {k for k in _MANY if k <= rows / _ROWS_PER_CLUSTER_OF_MANY}
    if wanted:
        counts |= set(np.geomspace(*wanted, _WANTED_COUNTS).round().astype(int).tolist())
    return sorted(k for k in counts if 2 <= k <= rows)


def clusterings(
    cloud: Cloud, counts: list[int], attributes: Attributes | None, random: np.random.Generator
) -> Iterator[Found]:
    """With `attributes`, the view's k-means clusters also start the methods that need no view."""
    points, rows = cloud.points, len(cloud.points)

    def named(method: str, partitions: Iterable[np.ndarray]) -> Iterator[Found]:
        return ((method, {}, labels) for labels in partitions)

    def cuts(of: Cloud, table: np.ndarray, rule: int, least: int) -> list[np.ndarray]:
        return list(Tree(table, rule).cuts(counts, least, of.distances))

    small = int(np.clip(rows // _ROWS_PER_BRANCH_ROW, *_BRANCH_ROWS))
    low = points.shape[1] <= FEW_DIMENSIONS
    ward = cuts(cloud, cloud.distances, WARD, 1)
    means = [k_means(points, labels) for labels in ward]
    most_mixed = _MOST_MIXED_IN_FEW_DIMENSIONS if low else _MOST_MIXED
    few = [labels for labels in means if labels.max() < most_mixed]
    fewest = few if low else few[:_MOST_FULL_MIXTURES]
    yield from named("ward", ward)
    yield from named("kmeans", means)
    yield from named("gmm", (mixture(points[:, :_MIXTURE_AXES], k, tied=False) for k in fewest))
    yield from named(
        "gmm-tied", (mixture(points[:, :_TIED_MIXTURE_AXES], k, tied=True) for k in few)
    )
    if attributes:
        starts = [labels for labels in means if labels.max() < _MOST_LATENT]
        yield from named("latent-class", map(attributes.latent_classes, starts))
        if attributes.nominal.any():
            yield from named("k-prototypes", map(attributes.k_prototypes, few))
    density = cuts(cloud, cloud.reachability(_CORE_NEIGHBOUR), SINGLE, small * 3 // 2)
    yield from named("density", density if low else density[:_MOST_DENSITY_CUTS])

    graph = cloud.graph(int(np.clip(rows // _ROWS_PER_NEIGHBOUR, _FEWEST_NEIGHBOURS, NEIGHBOURS)))
    graphs = {"spectral": graph}
    if low:  # Thin shapes, which these two find, exist only there.
        yield from named("average", cuts(cloud, cloud.distances, AVERAGE, small))
        graphs["spectral-local"] = cloud.graph(_FEWEST_NEIGHBOURS)
    spectral_counts = [k for k in counts if k <= _MOST_SPECTRAL]
    for method, own in graphs.items() if spectral_counts else []:
        vectors = smooth_vectors(own, spectral_counts[-1], random)
        yield from named(method, (spectral(vectors[:, :k]) for k in spectral_counts))
    fine = [one for one in _FINE_RESOLUTIONS if one <= rows / _ROWS_PER_RESOLUTION]
    for resolution in (*_RESOLUTIONS, *fine):
        yield "louvain", {"resolution": resolution}, louvain(graph, resolution)

    layout = Cloud(cloud.layout(graph, random))
    ward = cuts(layout, layout.distances, WARD, 1)
    yield from named("layout-kmeans", (k_means(layout.points, labels) for labels in ward))
    yield from named("layout-average", cuts(layout, layout.distances, AVERAGE, small))
    if low:
        reachability = layout.reachability(_LAYOUT_CORE_NEIGHBOUR)
        yield from named("layout-density", cuts(layout, reachability, SINGLE, small + 2))
