"""Euclidean distances: to the last bit as scipy computes them, or faster through BLAS."""

import numpy as np

from clustune.kernels.blas import with_blas
from clustune.kernels.threads import in_parallel
from clustune.native import compiled

_COLUMNS, _ROWS = 64, 512  # in one part of the work


def squared_norms(X: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", X, X)


def exact_condensed(X: np.ndarray, threads: int = 1) -> np.ndarray:
    """Equal to scipy's `pdist`, so that tied distances stay tied in the same way."""
    out = np.empty(len(X) * (len(X) - 1) // 2)

    def fill(start: int) -> None:
        compiled.exact_columns(X, start, start + _COLUMNS, out)

    in_parallel(fill, range(0, len(X), _COLUMNS), threads)
    return out


def coarse_condensed(X: np.ndarray, threads: int = 1) -> np.ndarray:
    """In float32: half the memory, but distances within 1e-7 of each other may swap places."""
    X = (X - X.mean(axis=0)).astype(np.float32)
    norms, out = squared_norms(X), np.empty(len(X) * (len(X) - 1) // 2, np.float32)

    def fill(start: int) -> None:
        compiled.coarse_rows(X[start : start + _ROWS] @ X[start:].T, norms, start, out)

    in_parallel(fill, range(0, len(X), _ROWS), threads)
    return out


def in_unit_ball(X: np.ndarray) -> tuple[np.ndarray, float]:
    """The rows centred and shrunk to fit, and the radius that they had."""
    centred = X - X.mean(axis=0)
    radius = float(np.sqrt(squared_norms(centred).max())) or 1.0
    centred /= radius
    return centred, radius


def squared_table(points: np.ndarray) -> np.ndarray:
    """All squared distances between centred points, each rounded to float32 by itself."""
    table, norms = np.zeros((len(points), len(points)), np.float32), squared_norms(points)
    for start in range(0, len(points), _ROWS):
        stop = start + _ROWS
        compiled.table_rows(points[start:stop] @ points[:stop].T, norms, start, table)
    return table


def paired_distances(X: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Between the two points of each row of `pairs`, as scipy computes them."""
    gaps = X[pairs[:, 0]] - X[pairs[:, 1]]
    return np.sqrt(np.cumsum(gaps * gaps, axis=1)[:, -1])  # A plain sum would go by halves.


def nearest(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's nearest centre, the first of any that tie."""
    labels = np.empty(len(X), np.int64)
    with_blas().assign(X, centres, labels)
    return labels
