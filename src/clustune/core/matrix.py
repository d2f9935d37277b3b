"""A matrix is a numpy array, or a CSR array for as long as nothing needs it dense."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np

from clustune.core.digests import array_digest
from clustune.core.logged_counts import base_of_logged_counts
from clustune.core.size import MAX_VALUES
from clustune.errors import InputError

Matrix = Any
SMALL = 20_000_000  # Up to so many values, dense costs little.

_FEWEST_COUNT_COLUMNS = 100
_NEARLY_WHOLE = 0.15  # Chance puts 30% of values so near a whole number.
_LEAST_WHOLE_SHARE = 0.6
_LEAST_COUNTING_SHARE = 0.1  # of columns; in a table of flags, only a few pass 1


def is_sparse(X: Matrix) -> bool:
    return hasattr(X, "toarray")


def values_in(X: Matrix) -> int:
    return X.shape[0] * X.shape[1]


def as_floats(X: Matrix) -> Matrix:
    if not is_sparse(X):
        return np.ascontiguousarray(X, dtype=float)
    from scipy.sparse import csr_array

    X = csr_array(X, dtype=float)
    if not X.has_canonical_format:  # Entries that repeat stand for their sum.
        (X := X.copy()).sum_duplicates()
    if X.nnz < 2**31:  # scikit-learn refuses wider indices.
        X.indices, X.indptr = (a.astype(np.int32, copy=False) for a in (X.indices, X.indptr))
    return X


def dense(X: Matrix, user: str, remedy: str = "put pca before it") -> np.ndarray:
    """`user` is what needs it so."""
    if not is_sparse(X):
        return X
    if values_in(X) > MAX_VALUES:
        raise InputError(
            f"{user} needs a dense matrix, and {X.shape[0]:,} by {X.shape[1]:,} is past the limit "
            f"of {MAX_VALUES:,} values",
            remedy,
        )
    return X.toarray()


def dense_rows(X: Matrix, rows: np.ndarray | slice) -> np.ndarray:
    """A few rows, at the same distances from one another. Sparse ones lose their empty columns."""
    X = X[rows]
    return dense(X[:, np.union1d(X.indices, 0)], "judging clusters") if is_sparse(X) else X


def places_where(test: Callable[[Any], np.ndarray], X: Matrix) -> tuple[np.ndarray, ...]:
    """The rows and the columns of the values that pass a test which zeros fail."""
    if not is_sparse(X):
        return np.nonzero(test(X))
    entries = np.flatnonzero(test(X.data))
    return np.searchsorted(X.indptr, entries, side="right") - 1, X.indices[entries]


def first_non_finite(X: Matrix) -> tuple[int, int] | None:
    rows, columns = places_where(lambda values: ~np.isfinite(values), X)
    return (int(rows[0]), int(columns[0])) if len(rows) else None


def total_variance(X: Matrix) -> float:
    if is_sparse(X):
        return float(X.data @ X.data / X.shape[0] - (X.mean(axis=0) ** 2).sum())
    return float(X.var(axis=0).sum())


def checksum(X: Matrix) -> str:
    """The same for both forms, where both can exist."""
    if not is_sparse(X):
        return array_digest(X)
    found = hashlib.sha256(f"{X.dtype.str}{X.shape}".encode())
    if values_in(X) > MAX_VALUES:
        blocks: Any = (X.indptr, X.indices, X.data)
    else:
        step = max(10**6 // X.shape[1], 1)
        blocks = (X[start : start + step].toarray() for start in range(0, X.shape[0], step))
    for block in blocks:
        found.update(block.ravel().data)
    return found.hexdigest()[:32]


def looks_like_distances(X: Matrix) -> bool:
    hollow = not is_sparse(X) and X.shape[0] == X.shape[1] and np.allclose(X.diagonal(), 0)
    return bool(hollow and X.min() >= 0 and np.allclose(X, X.T))


def looks_like_counts(X: Matrix) -> bool:
    """Many columns, mostly of zeros, whose commonest other value is 1, unlike pixels'.

    Some may be fractions, as where alevin shares a read among genes or SoupX takes a little off.
    """
    if X.shape[1] < _FEWEST_COUNT_COLUMNS:
        return False
    sample = X[:: max(X.shape[0] // 500, 1)]
    values = sample.data if is_sparse(sample) else sample
    values = values[values != 0].astype(float)
    if 2 * len(values) > values_in(sample) or not (np.isfinite(values) & (values > 0)).all():
        return False
    nearest = np.maximum(values.round(), 1)
    whole, times = np.unique(nearest[abs(values - nearest) <= _NEARLY_WHOLE], return_counts=True)
    if len(whole) < 3 or whole[times.argmax()] != 1:
        return False
    if (values == nearest).all():
        return True
    used = np.unique(places_where(lambda values: values > 0, sample)[1])
    counting = np.unique(places_where(lambda values: values > 1.5, sample)[1])
    return bool(
        times.sum() >= _LEAST_WHOLE_SHARE * len(values)
        and len(counting) >= _LEAST_COUNTING_SHARE * len(used)
        and not looks_log_normalized(X)
    )


def looks_log_normalized(X: Matrix) -> bool:
    """Counts that were scaled by row and logged, as scanpy, Seurat and scran leave them."""
    return base_of_logs(X) is not None


def base_of_logs(X: Matrix) -> float | None:
    if X.shape[1] < _FEWEST_COUNT_COLUMNS:
        return None
    sample = X[:: max(X.shape[0] // 100, 1)]
    rows = np.split(sample.data, sample.indptr[1:-1]) if is_sparse(sample) else sample
    return base_of_logged_counts(rows)
