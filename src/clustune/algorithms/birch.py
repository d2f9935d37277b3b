"""BIRCH."""

from typing import Any

import numpy as np


def library(X: np.ndarray, **params: Any) -> np.ndarray:
    from sklearn.cluster import Birch

    return Birch(**params).fit_predict(X)
