"""Euclidean distances: to the last bit as scipy computes them, or faster through BLAS.

A table is made in strips: the distances from a few points to themselves and all later points.
"""

import math
from collections.abc import Callable

import numpy as np

from clustune.kernels.compiling import kernel
from clustune.kernels.threads import in_parallel

Strip = Callable[[int, int], np.ndarray]

TILE = 64  # Points that lie side by side, feature by feature, so that their sums vectorize.
_CACHE_LINE = 64  # bytes
_BLAS_ROWS = 256  # in one product, as in scikit-learn


def squared_norms(X: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", X, X)


def in_unit_ball(X: np.ndarray) -> tuple[np.ndarray, float]:
    """The rows centred and shrunk to fit, and the radius that they had."""
    centred = X - X.mean(axis=0)
    radius = float(np.sqrt(squared_norms(centred).max())) or 1.0
    centred /= radius
    return centred, radius


def paired_distances(X: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Between the two points of each row of `pairs`, as scipy computes them."""
    return np.sqrt(_squares_in_order(X[pairs[:, 0]] - X[pairs[:, 1]]))


def nearest(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's nearest centre, the first of any that tie."""
    norms, doubled = _squares_in_order(centres), -2 * centres
    labels = np.empty(len(X), np.int64)
    for start in range(0, len(X), _BLAS_ROWS):
        costs = X[start : start + _BLAS_ROWS] @ doubled.T
        costs += norms
        costs.argmin(axis=1, out=labels[start : start + _BLAS_ROWS])
    return labels


def _squares_in_order(X: np.ndarray) -> np.ndarray:
    return np.cumsum(X * X, axis=1)[:, -1]  # A plain sum would go by halves, and round otherwise.


def exact_condensed(X: np.ndarray, threads: int = 1) -> np.ndarray:
    """Equal to scipy's `pdist`, so that tied distances stay tied in the same way."""
    return _condensed(_exact_strips(X), len(X), TILE, np.float64, threads)


def exact_table(X: np.ndarray, threads: int = 1) -> np.ndarray:
    """Likewise, but square."""
    return _square(_exact_strips(X), len(X), TILE, np.float64, threads)


def coarse_condensed(X: np.ndarray, threads: int = 1) -> np.ndarray:
    """In float32: half the memory, but distances within 1e-7 of each other may swap places."""
    strips = _squared_strips((X - X.mean(axis=0)).astype(np.float32))
    squares = _condensed(strips, len(X), _BLAS_ROWS, np.float32, threads)
    return np.sqrt(squares, out=squares)


def squared_table(points: np.ndarray) -> np.ndarray:
    """All squared distances between centred points, each rounded to float32 by itself."""
    return _square(_squared_strips(points), len(points), _BLAS_ROWS, np.float32, 1)


def _condensed(strip: Strip, n: int, rows: int, dtype: type, threads: int) -> np.ndarray:
    condensed: np.ndarray = np.empty(n * (n - 1) // 2, dtype)

    def fill(start: int) -> None:
        for i, row in enumerate(strip(start, start + rows), start):
            first = n * i - i * (i + 1) // 2
            condensed[first : first + n - i - 1] = row[i - start + 1 :]

    in_parallel(fill, range(0, n, rows), threads)
    return condensed


def _square(strip: Strip, n: int, rows: int, dtype: type, threads: int) -> np.ndarray:
    table: np.ndarray = np.empty((n, n), dtype)

    def fill(start: int) -> None:
        stop = start + rows
        table[start:stop, start:] = part = strip(start, stop)
        table[stop:, start:stop] = part[:, rows:].T

    in_parallel(fill, range(0, n, rows), threads)
    return table


def _squared_strips(points: np.ndarray) -> Strip:
    norms = squared_norms(points)

    def strip(start: int, stop: int) -> np.ndarray:
        squares = -2 * points[start:stop] @ points[start:].T
        for row, norm in zip(squares, norms[start:stop], strict=True):
            row += norm + norms[start:]
            np.maximum(row, 0, out=row)
        among = np.triu(squares[:, : len(squares)], 1)  # BLAS may round the two halves otherwise.
        squares[:, : len(squares)] = among + among.T
        return squares

    return strip


def _exact_strips(X: np.ndarray) -> Strip:
    tiles = in_tiles(X)
    return lambda start, stop: exact_rows(tiles, start, len(X[start:stop]), start, len(X))


def exact_rows(tiles: np.ndarray, start: int, count: int, first: int, n: int) -> np.ndarray:
    """From so many points from `start` on, to all from `first` on, of n in all."""
    skipped = first // TILE
    distances = np.empty((count, (len(tiles) - skipped) * TILE))
    _fill_distances(tiles, start, skipped, np.empty(TILE), distances)
    return distances[:, first % TILE : n - skipped * TILE]


def in_tiles(X: np.ndarray) -> np.ndarray:
    """By tile, feature and point. Zeros fill the last tile, and the features to a multiple of 4."""
    tiles = aligned_empty((-(-len(X) // TILE), -(-X.shape[1] // 4) * 4, TILE))
    tiles.fill(0)
    for tile, start in zip(tiles, range(0, len(X), TILE), strict=True):
        tile[: X.shape[1], : len(X) - start] = X[start : start + TILE].T
    return tiles


def aligned_empty(shape: tuple[int, ...], dtype: type = np.float64) -> np.ndarray:
    """Starting at a cache line, since loads that straddle two cost a fifth of the speed."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    start = -raw.__array_interface__["data"][0] % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def fill_distances(
    tiles: np.ndarray, start: int, first: int, sums: np.ndarray, out: np.ndarray
) -> None:
    """From the points from `start` on, a row of `out` for each, to the tiles from `first` on.

    Each sum goes through the features in their order, as scipy's does.
    """
    for t in range(len(tiles) - first):
        tile = tiles[first + t]
        for i in range(len(out)):
            home, place = tiles[(start + i) // TILE], (start + i) % TILE
            row = out[i, t * TILE :]
            for f in range(0, len(tile), 4):
                a, b = home[f, place], home[f + 1, place]
                c, d = home[f + 2, place], home[f + 3, place]
                for j in range(TILE):
                    p, q = a - tile[f, j], b - tile[f + 1, j]
                    r, s = c - tile[f + 2, j], d - tile[f + 3, j]
                    total = (sums[j] if f else 0.0) + p * p + q * q + r * r + s * s
                    if f + 4 < len(tile):
                        sums[j] = total
                    else:
                        row[j] = np.sqrt(total)


_fill_distances = kernel("(f8[:, :, ::1], i8, i8, f8[::1], f8[:, ::1])")(fill_distances)
