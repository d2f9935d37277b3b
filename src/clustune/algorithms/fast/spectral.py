"""Spectral clustering, with one embedding for each graph."""

import math
from typing import ClassVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh
from sklearn.cluster import k_means

from clustune.algorithms.engine import Engine, one_of, whole
from clustune.algorithms.neighbours import as_graph, shared_nearest
from clustune.kernels.seeding import Restart, Seeding
from clustune.storage.arrays import Arrays


class Fast(Engine):
    covers: ClassVar = {
        **dict.fromkeys(["n_clusters", "n_neighbors"], whole(2)),
        "n_init": whole(1),
        "random_state": whole(0),
        "affinity": one_of("nearest_neighbors"),
    }

    def fast(
        self,
        n_clusters: int = 8,
        n_neighbors: int = 10,
        n_init: int = 10,
        random_state: int | None = None,
        affinity: str = "",
    ) -> np.ndarray | None:
        n = self.X.shape[0]
        if max(n_clusters + 1, n_neighbors) > n:
            return None
        # The width follows from the setting alone, so no answer depends on earlier trials.
        usual = min(math.isqrt(n - 1) + 1, 128)
        width = 1 + (usual if n_clusters <= usual else 1 << (n_clusters - 1).bit_length())
        key = self.identity, n_neighbors, width
        spectrum = self.shared.arrays(key, lambda: self._spectrum(n_neighbors, width))
        if spectrum["values"][n_clusters - 1] - spectrum["values"][n_clusters] < 1e-9:
            return None  # As with fewer clusters than components: the solver picks the vectors.
        random = np.random.RandomState(random_state)
        random.uniform(-1, 1, n)  # The library starts its solver with these.
        return _k_means(spectrum["maps"][:, :n_clusters], n_init, random)

    def _spectrum(self, n_neighbors: int, width: int) -> Arrays:
        """The normalized adjacency's largest eigenvalues, which need no factorization."""
        rows = shared_nearest(self.shared, self.X, n_neighbors, "euclidean")["rows"]
        graph = as_graph(rows, np.full(rows.shape, 0.5))
        graph = graph + graph.T
        scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
        graph, found = (scale @ graph @ scale).tocsr(), []
        # Part by part, as Lanczos's method can miss the eigenvalue that they all have.
        count, part = connected_components(graph)
        for members in (np.flatnonzero(part == number) for number in range(count)):
            block = graph[members][:, members]
            if len(members) <= 4 * width:
                values, vectors = np.linalg.eigh(block.toarray())
            else:
                start = np.random.RandomState(0).uniform(-1, 1, len(members))
                values, vectors = eigsh(block, width, which="LA", v0=start, tol=1e-8)
            found += [(value, members, v) for value, v in zip(values, vectors.T, strict=True)]
        found = sorted(found, key=lambda pair: -pair[0])[:width]
        maps = np.zeros((len(part), len(found)))
        for column, (_, members, vector) in enumerate(found):
            maps[members, column] = vector
        return {"values": np.array([pair[0] for pair in found]), "maps": scale @ maps}


def _k_means(maps: np.ndarray, restarts: int, random: np.random.RandomState) -> np.ndarray:
    """scikit-learn's, on its random stream, but seeded faster and iterated in float32."""
    (n, k), points = maps.shape, np.ascontiguousarray(maps - maps.mean(axis=0))
    everyone, tries = np.arange(n), 2 + int(np.log(k))
    drawn = (
        Restart(everyone, int(n * random.random_sample()), random.random_sample((k - 1, tries)))
        for _ in range(restarts)
    )
    starts = [rows for rows, _ in Seeding(points).seed(drawn, everyone)]
    points = points.astype(np.float32)
    fits = (k_means(points, k, init=points[rows], n_init=1) for rows in starts)
    return min(fits, key=lambda fit: fit[2])[1]
