"""The clusterings that each family of methods makes of one view."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from clustune.core.lazily import lazily
from clustune.kernels.louvain import louvain
from clustune.picking.attributes import Attributes
from clustune.picking.centres import k_means, mixture
from clustune.picking.geometry import NEIGHBOURS, Cloud
from clustune.picking.graphs import smooth_vectors, spectral
from clustune.picking.representations import FEW_DIMENSIONS
from clustune.picking.trees import AVERAGE, WARD, Tree

METHODS = (
    *("ward", "kmeans", "gmm", "gmm-tied", "average", "density", "spectral", "spectral-local"),
    *("louvain", "layout-kmeans", "layout-average", "layout-density"),
    *("latent-class", "k-prototypes"),
)
# A pool's order, which decides between equal clusterings.
_IN_TURN = (*METHODS[:4], "latent-class", "k-prototypes", "density", "average", *METHODS[6:12])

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


class Groundwork:
    """What the methods on one view share, whatever their counts. Each is made when first wanted."""

    def __init__(self, points: np.ndarray, seed: int) -> None:
        self.cloud, self.seed = Cloud(points), seed

    @lazily
    def ward(self) -> Tree:
        return Tree.of(self.cloud.distances, WARD)

    @lazily
    def spanning_tree(self) -> tuple[np.ndarray, np.ndarray]:
        return self.cloud.spanning_tree(_CORE_NEIGHBOUR)

    @lazily
    def graph(self) -> Any:
        neighbours = len(self.cloud.points) // _ROWS_PER_NEIGHBOUR
        return self.cloud.graph(int(np.clip(neighbours, _FEWEST_NEIGHBOURS, NEIGHBOURS)))

    @lazily
    def layout(self) -> Cloud:
        return Cloud(self.cloud.layout(self.graph, np.random.default_rng(self.seed)))


class Families:
    """The methods on one view, for some counts of clusters.

    With `attributes`, the view's k-means clusters also start the methods that need no view.
    """

    def __init__(
        self, shared: Groundwork, counts: list[int], attributes: Attributes | None
    ) -> None:
        self._shared, self._counts, self._attributes = shared, counts, attributes
        self._cloud = shared.cloud
        self._rows, width = self._cloud.points.shape
        self._small = int(np.clip(self._rows // _ROWS_PER_BRANCH_ROW, *_BRANCH_ROWS))
        self._low = width <= FEW_DIMENSIONS  # Thin shapes exist only there.

    def all(self) -> Iterator[Found]:
        for method in _IN_TURN:
            for setting in self._settings(method):
                yield from ((method, setting, one) for one in self.partitions(method, setting))

    def partitions(self, method: str, setting: dict[str, float]) -> Iterable[np.ndarray]:
        """One for each count of clusters that suits the method here; perhaps none."""
        shared, cloud, attributes = self._shared, self._cloud, self._attributes
        low, small = self._low, self._small
        match method:
            case "ward":
                return self._ward
            case "kmeans":
                return self._means
            case "gmm":
                starts = self._few if low else self._few[:_MOST_FULL_MIXTURES]
                return (mixture(cloud.points[:, :_MIXTURE_AXES], k, tied=False) for k in starts)
            case "gmm-tied":
                points = cloud.points[:, :_TIED_MIXTURE_AXES]
                return (mixture(points, k, tied=True) for k in self._few)
            case "latent-class" if attributes:
                starts = [labels for labels in self._means if labels.max() < _MOST_LATENT]
                return map(attributes.latent_classes, starts)
            case "k-prototypes" if attributes and attributes.nominal.any():
                return map(attributes.k_prototypes, self._few)
            case "density":
                cuts = self._cuts(cloud, Tree.spanning(*shared.spanning_tree), small * 3 // 2)
                return cuts if low else cuts[:_MOST_DENSITY_CUTS]
            case "average" if low:
                return self._cuts(cloud, Tree.of(cloud.distances, AVERAGE), small)
            case "spectral":
                return self._spectral(shared.graph)
            case "spectral-local" if low:
                return self._spectral(cloud.graph(_FEWEST_NEIGHBOURS))
            case "louvain":
                return [louvain(shared.graph, min(setting["resolution"], self._resolutions[-1]))]
            case "layout-kmeans":
                ward = self._cuts(shared.layout, Tree.of(shared.layout.distances, WARD), 1)
                return (k_means(shared.layout.points, labels) for labels in ward)
            case "layout-average":
                return self._cuts(shared.layout, Tree.of(shared.layout.distances, AVERAGE), small)
            case "layout-density" if low:
                edges = shared.layout.spanning_tree(_LAYOUT_CORE_NEIGHBOUR)
                return self._cuts(shared.layout, Tree.spanning(*edges), small + 2)
        return []

    def _settings(self, method: str) -> list[dict[str, float]]:
        return [{"resolution": one} for one in self._resolutions] if method == "louvain" else [{}]

    def _cuts(self, of: Cloud, tree: Tree, least: int) -> list[np.ndarray]:
        return list(tree.cuts(self._counts, least, of.distances))

    def _spectral(self, graph: Any) -> Iterable[np.ndarray]:
        if not (counts := [k for k in self._counts if k <= _MOST_SPECTRAL]):
            return []
        vectors = smooth_vectors(graph, counts[-1], np.random.default_rng(self._shared.seed))
        return (spectral(vectors[:, :k]) for k in counts)

    @property
    def _resolutions(self) -> list[float]:
        fine = (one for one in _FINE_RESOLUTIONS if one <= self._rows / _ROWS_PER_RESOLUTION)
        return [*_RESOLUTIONS, *fine]

    @lazily
    def _ward(self) -> list[np.ndarray]:
        return self._cuts(self._cloud, self._shared.ward, 1)

    @lazily
    def _means(self) -> list[np.ndarray]:
        return [k_means(self._cloud.points, labels) for labels in self._ward]

    @lazily
    def _few(self) -> list[np.ndarray]:
        most = _MOST_MIXED_IN_FEW_DIMENSIONS if self._low else _MOST_MIXED
        return [labels for labels in self._means if labels.max() < most]
