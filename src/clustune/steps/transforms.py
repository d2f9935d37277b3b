"""The built-in steps. Each keeps a sparse matrix sparse, unless its result cannot be."""

import inspect
import warnings
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, partial
from typing import Any

import numpy as np

from clustune.core.costs import imported
from clustune.core.matrix import (
    SMALL,
    Matrix,
    as_floats,
    dense,
    is_sparse,
    looks_log_normalized,
    values_in,
)
from clustune.errors import InputError
from clustune.steps.cautions import rounding_only


def standardize(X: Matrix) -> np.ndarray:
    """Z-score each column. A constant one becomes zeros, not amplified rounding error."""
    X = dense(X, "standardize")
    return (X - X.mean(axis=0)) / np.where(_varies(X), X.std(axis=0), np.inf)


def minmax(X: Matrix) -> Matrix:
    """Each column from 0 to 1."""
    if is_sparse(X) and not X.min(axis=0).toarray().any():
        X = X.copy()
        X.data /= np.maximum(X.max(axis=0).toarray().ravel(), 1e-300)[X.indices]
        return X
    X = dense(X, "minmax")
    return (X - X.min(axis=0)) / np.where(_varies(X), np.ptp(X, axis=0), np.inf)


def _varies(X: np.ndarray) -> np.ndarray:
    return (np.ptp(X, axis=0) > 0) & ~rounding_only(X)


def unit_norm(X: Matrix) -> Matrix:
    if is_sparse(X) and values_in(X) > SMALL:
        return _divide_rows(X, np.sqrt((X * X).sum(axis=1)))
    return _divide_rows(X, np.linalg.norm(dense(X, "unit_norm"), axis=1))  # to the last bit alike


def _divide_rows(X: Matrix, by: np.ndarray) -> Matrix:
    by = np.where(by > 0, by, 1)
    if not is_sparse(X):
        return X / by[:, None]
    return type(X)((X.data / np.repeat(by, np.diff(X.indptr)), X.indices, X.indptr), X.shape)


def tfidf(X: Matrix, sublinear_tf: bool = False) -> Matrix:
    _refuse_negative(X, "tfidf")
    model = imported("sklearn.feature_extraction.text").TfidfTransformer(sublinear_tf=sublinear_tf)
    weighted = model.fit_transform(X)
    return weighted if is_sparse(X) else weighted.toarray()


def log_normalize(X: Matrix, target_sum: float | None = None) -> Matrix:
    """Scale each row of counts to one total, by default the median, and take log(1 + x)."""
    _refuse_negative(X, "log_normalize")
    if looks_log_normalized(X):
        raise InputError("these counts are log-normalized already", "drop log_normalize")
    totals = X.sum(axis=1)
    X = _divide_rows(X, totals / (target_sum or np.median(totals[totals > 0])))
    values = X.data if is_sparse(X) else X
    np.log1p(values, out=values)
    return X


def _refuse_negative(X: Matrix, step: str) -> None:
    if X.min() < 0:
        raise InputError(
            f"{step} takes counts, but some values are negative; put it first, or drop it"
        )


def pca(X: Matrix, n_components: int = 50, whiten: bool = False, random_state: int = 0) -> Matrix:
    if values_in(X) <= SMALL or n_components >= min(X.shape):
        X = dense(X, "pca")
    model = imported("sklearn.decomposition").PCA(
        min(n_components, *X.shape), whiten=whiten, random_state=random_state
    )
    return model.fit_transform(X)


def umap(
    X: Matrix,
    n_neighbors: int = 15,
    n_components: int = 5,
    min_dist: float = 0.0,
    metric: str = "euclidean",
    n_epochs: int | None = None,
    random_state: int = 0,
) -> np.ndarray:
    """Its defaults are for clustering, not for a picture."""
    with warnings.catch_warnings(action="ignore"):
        shape = {"n_neighbors": n_neighbors, "n_components": n_components, "min_dist": min_dist}
        model = _umap_learn().UMAP(
            **shape, metric=metric, n_epochs=n_epochs, random_state=random_state
        )
        with _seeded_eigensolver(random_state):
            return as_floats(model.fit_transform(X))


def _seeded_eigensolver(seed: int) -> AbstractContextManager[Any]:
    """From scipy 1.17 `eigsh` may restart at random, and umap-learn does not pass it a seed."""
    solvers, mock = imported("scipy.sparse.linalg"), imported("unittest.mock")
    if "rng" not in inspect.signature(solvers.eigsh).parameters:
        return nullcontext()
    return mock.patch.object(solvers, "eigsh", partial(solvers.eigsh, rng=seed))


@cache
def _umap_learn() -> Any:
    """It keeps most of its compiled code on disk, but would compile its descent in every job."""
    package = imported("umap")
    for function in vars(package.layouts).values():
        # numba would give a parallel twin of the same function the same place in its cache.
        if hasattr(function, "enable_caching") and not function.targetoptions.get("parallel"):
            with suppress(RuntimeError):  # There is nowhere to write.
                function.enable_caching()
    return package
