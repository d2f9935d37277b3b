"""Spectral clustering of a symmetric sparse graph."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from clustune.picking.centres import k_means
from clustune.picking.operations import unit


def smooth_vectors(graph: Any, count: int, random: np.random.Generator) -> np.ndarray:
    """Leading eigenvectors of the normalized graph, by Chebyshev filtering.

    Unlike Lanczos's method, it takes a fixed time and finds each of several equal eigenvalues.
    """
    degrees, rows = graph.sum(axis=1), graph.shape[0]
    scale = sparse.diags_array((degrees + 0.02 * degrees.mean()) ** -0.5)
    # The filter damps the eigenvalues from -1 to 0.6, which this moves to between -1 and 1.
    shifted = ((scale @ graph @ scale + 0.2 * sparse.eye_array(rows)) / 0.8).tocsr()
    twice = (2 * shifted).astype(np.float32)
    basis = random.standard_normal((rows, min(count + 8, rows)), np.float32)
    for _ in range(4):
        before, now = basis, twice @ basis / 2
        for _ in range(11):
            before, now = now, twice @ now - before
        basis = np.ascontiguousarray(linalg.qr(now, mode="economic")[0])
    return basis @ np.linalg.eigh(basis.T @ (twice @ basis))[1][:, ::-1]


def spectral(vectors: np.ndarray) -> np.ndarray:
    """As many clusters as vectors: k-means from the pivoted QR of Damle, Minden and Ying (2019)."""
    pivots = linalg.qr(vectors.T, pivoting=True, mode="r")[1][: vectors.shape[1]]
    left, _, right = np.linalg.svd(vectors[pivots].T)
    return k_means(unit(vectors.astype(float)), np.abs(vectors @ (left @ right)).argmax(axis=1))
