"""HDBSCAN, as the `hdbscan` package computes it."""

from typing import Any

import numpy as np


def library(X: np.ndarray, **params: Any) -> np.ndarray:
    from hdbscan import HDBSCAN

    return HDBSCAN(**{"core_dist_n_jobs": 1, **params}).fit_predict(X)
