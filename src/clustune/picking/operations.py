"""What a representation may do to rows. Stored models name these, so none may ever change."""

from collections.abc import Callable

import numpy as np
import scipy

from clustune.core.matrix import Matrix, is_sparse

TAPS = 9  # of a convolution
_LARGEST_LOG = 100
_DISPERSION = 100
_LARGEST_RESIDUAL = 10


def columns(X: Matrix, kept: np.ndarray) -> np.ndarray:
    X = X if len(kept) == X.shape[1] else X[:, kept]
    return np.asarray(X.toarray() if is_sparse(X) else X, float)


def scale(X: np.ndarray, centre: np.ndarray, factor: np.ndarray, limit: np.ndarray) -> np.ndarray:
    return np.clip((X - centre) * factor, -limit, limit)


def project(X: np.ndarray, centre: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return (X - centre) @ axes


def unit(X: np.ndarray) -> np.ndarray:
    return X / np.maximum(np.linalg.norm(X, axis=1, keepdims=True), 1e-300)


def to_total(X: np.ndarray, total: np.ndarray) -> np.ndarray:
    return X * (total / np.maximum(X.sum(axis=1, keepdims=True), 1e-12))


def log(X: np.ndarray) -> np.ndarray:
    return np.log1p(np.maximum(X, 0))


def to_counts(X: np.ndarray, base: np.ndarray) -> np.ndarray:
    """Undo a log-normalization, by taking each row's least value for one count."""
    scaled = np.expm1(np.clip(X * np.log(base), 0, _LARGEST_LOG))
    return scaled / np.where(scaled > 0, scaled, np.inf).min(axis=1, keepdims=True)


def residuals(X: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Pearson's, against rows that differ only in depth (Lause, Berens and Kobak 2021)."""
    expected = np.maximum(X.sum(axis=1, keepdims=True) * shares, 1e-12)
    spread = np.sqrt(expected + expected**2 / _DISPERSION)
    return np.clip((X - expected) / spread, -_LARGEST_RESIDUAL, _LARGEST_RESIDUAL)


def root(X: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(X, 0))


def unskew(X: np.ndarray, which: np.ndarray, low: np.ndarray, knee: np.ndarray) -> np.ndarray:
    """A logarithm of the distance from `low`, which is linear within `knee` of it."""
    X, gaps = X.copy(), (X[:, which] - low) / knee
    X[:, which] = np.sign(gaps) * np.log1p(np.abs(gaps))
    return X


def shorten(X: np.ndarray, length: np.ndarray) -> np.ndarray:
    edges = np.linspace(0, X.shape[1], int(length) + 1).astype(int)
    return np.add.reduceat(X, edges[:-1], axis=1) / np.diff(edges)


def spectrum(X: np.ndarray) -> np.ndarray:
    """It does not change when a series is shifted in time."""
    return np.sqrt(np.abs(np.fft.rfft(X)[:, :60]))


def quantiles(X: np.ndarray) -> np.ndarray:
    """Those of stretches of a series, its slope, its curvature and its spectrum, as in QUANT."""
    found = []
    slopes = scipy.ndimage.uniform_filter1d(np.diff(X), 5)
    for form in (X, slopes, np.diff(X, 2), np.abs(np.fft.rfft(X))):
        for parts in (1, 2, 4, 8):
            for stretch in np.array_split(form, parts, axis=1):
                places = np.linspace(0, stretch.shape[1] - 1, max(16 // parts, 3))
                found.append(np.sort(stretch)[:, places.round().astype(int)])
    return np.hstack(found)


def windows(X: np.ndarray, dilation: int) -> np.ndarray:
    padded = np.pad(X.astype(np.float32), ((0, 0), (TAPS // 2 * dilation,) * 2), "edge")
    return np.stack([padded[:, tap * dilation :][:, : X.shape[1]] for tap in range(TAPS)])


def convolve(
    X: np.ndarray, dilations: np.ndarray, kernels: np.ndarray, levels: np.ndarray
) -> np.ndarray:
    """For how long each convolution lies above each of its levels, as in MiniRocket."""
    found = []
    for dilation, own_kernels, own_levels in zip(dilations, kernels, levels, strict=True):
        taps = windows(X, dilation)
        for kernel, pair in zip(own_kernels, own_levels, strict=True):
            response = np.tensordot(kernel, taps, 1)
            found += [(response > level).sum(axis=1, dtype=np.int16) for level in pair]
    return np.array(found, float).T


def leaves(
    X: np.ndarray,
    features: np.ndarray,
    thresholds: np.ndarray,
    children: np.ndarray,
    values: np.ndarray,
) -> np.ndarray:
    """The sum, over some trees, of the values of the leaves that each row falls into."""
    X, rows = X.astype(np.float32), np.arange(len(X))
    found = np.zeros((len(X), values.shape[2]))
    for feature, threshold, child, value in zip(
        features, thresholds, children, values, strict=True
    ):
        before, nodes = np.full(len(X), -1), np.zeros(len(X), int)
        while (nodes != before).any():
            before, nodes = nodes, child[nodes, (X[rows, feature[nodes]] > threshold[nodes]) * 1]
        found += value[nodes]
    return found


OPERATIONS: dict[str, Callable[..., np.ndarray]] = {
    "columns": columns,
    "scale": scale,
    "project": project,
    "unit": unit,
    "to_total": to_total,
    "log": log,
    "to_counts": to_counts,
    "residuals": residuals,
    "root": root,
    "unskew": unskew,
    "shorten": shorten,
    "spectrum": spectrum,
    "quantiles": quantiles,
    "convolve": convolve,
    "leaves": leaves,
}
