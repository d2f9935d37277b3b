"""What people run today, at its defaults. A rival takes rows and the true number of classes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sets import meanings
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale

from clustune.core.matrix import dense

Rival = Callable[[np.ndarray, int], np.ndarray]
_MOST_LEVELS = 50


def prepared(X: Any, kind: str) -> np.ndarray:
    """As a careful user would: tables standardized, counts weighed, and at most 50 components."""
    if kind == "cells":
        return _scanpy_components(X)
    if kind == "text":
        return meanings(X)
    if kind == "mixed":
        numbers, codes = numbers_and_codes(X)
        return np.hstack([numbers, *(column[:, None] == np.unique(column) for column in codes.T)])
    X = TfidfTransformer().fit_transform(X).toarray() if kind == "counts" else X
    X = scale(X) if kind in ("table", "wide", "numeric") else X
    return PCA(min(50, len(X)), random_state=0).fit_transform(X) if X.shape[1] > 50 else X


def numbers_and_codes(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Standardized numbers with their gaps at the mean; and the categories, but for names."""
    numbers, others = table.select_dtypes("number"), table.select_dtypes(exclude="number")
    numbers = ((numbers - numbers.mean()) / numbers.std()).fillna(0)
    others = others.loc[:, others.nunique() <= min(_MOST_LEVELS, len(table) / 2)]
    codes = [pd.factorize(others[name], use_na_sentinel=False)[0] for name in others]
    return numbers.to_numpy(float), np.array(codes, int).reshape(-1, len(table)).T


def _scanpy_components(X: Any) -> np.ndarray:
    """Its tutorial's steps. These files hold only highly variable genes already."""
    import scanpy

    cells = scanpy.AnnData(dense(X, "scanpy").astype(np.float32))
    scanpy.pp.normalize_total(cells)
    scanpy.pp.log1p(cells)
    scanpy.pp.pca(cells)
    return cells.obsm["X_pca"]


def k_means(X: np.ndarray, classes: int) -> np.ndarray:
    return KMeans(classes, n_init=10, random_state=0).fit_predict(X)


def by_silhouette(X: np.ndarray, classes: int) -> np.ndarray:
    counts = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 30)
    tries = (KMeans(k, n_init=3, random_state=0).fit_predict(X) for k in counts)
    return max(tries, key=lambda y: silhouette_score(X, y, sample_size=1500, random_state=0))


def leiden(X: np.ndarray, classes: int) -> np.ndarray:
    import scanpy

    cells = scanpy.AnnData(X.astype(np.float32))
    scanpy.pp.neighbors(cells, use_rep="X", transformer="sklearn")
    scanpy.tl.leiden(cells, flavor="igraph", n_iterations=2)
    return cells.obs["leiden"].cat.codes.to_numpy()


def evoc(X: np.ndarray, classes: int) -> np.ndarray:
    from evoc import EVoC

    X = np.pad(X, ((0, 0), (0, max(15 - X.shape[1], 0))))  # It fails on very few columns.
    return EVoC(random_state=0).fit_predict(np.ascontiguousarray(X, np.float32))


def bertopic(X: np.ndarray, classes: int) -> np.ndarray:
    from hdbscan import HDBSCAN
    from umap import UMAP

    layout = UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=0)
    return HDBSCAN(min_cluster_size=10).fit_predict(layout.fit_transform(X))


def k_prototypes(table: pd.DataFrame, classes: int) -> np.ndarray:
    from kmodes.kmodes import KModes
    from kmodes.kprototypes import KPrototypes

    numbers, codes = numbers_and_codes(table)
    if not codes.size:
        return k_means(numbers, classes)
    if not numbers.size:
        return KModes(classes, random_state=0).fit_predict(codes)
    X, model = np.hstack([numbers, codes]), KPrototypes(classes, n_init=2, random_state=0)
    return model.fit_predict(X, categorical=list(range(numbers.shape[1], X.shape[1])))


def step_mix(table: pd.DataFrame, classes: int) -> np.ndarray:
    from stepmix.stepmix import StepMix

    numbers, codes = numbers_and_codes(table)
    parts = {"gaussian_diag": numbers, "categorical": codes}
    models = {name: {"model": name, "n_columns": X.shape[1]} for name, X in parts.items() if X.size}
    quiet = {"verbose": 0, "progress_bar": 0}
    model = StepMix(classes, measurement=models, n_init=3, random_state=0, **quiet)
    return model.fit(X := np.hstack([numbers, codes])).predict(X)


OF_MIXED_TABLES = {"k-prototypes told k": k_prototypes, "StepMix told k": step_mix}
RIVALS: dict[str, Rival] = {
    "k-means by silhouette": by_silhouette,
    "k-means told k": k_means,
    "Leiden": leiden,
    "EVoC": evoc,
    "UMAP + HDBSCAN": bertopic,
}
