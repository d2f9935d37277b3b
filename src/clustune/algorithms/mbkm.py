"""Mini-batch k-means."""

from typing import Any

import numpy as np


def library(X: np.ndarray, **params: Any) -> np.ndarray:
    from sklearn.cluster import MiniBatchKMeans

    return MiniBatchKMeans(**params).fit_predict(X)
