"""DBSCAN, under cosine distance unless told otherwise."""

from typing import Any

import numpy as np


def library(X: np.ndarray, **params: Any) -> np.ndarray:
    from sklearn.cluster import DBSCAN

    return DBSCAN(**{"metric": "cosine", **params}).fit_predict(X)
