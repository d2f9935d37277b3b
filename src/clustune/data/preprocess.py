"""The steps that a study lists under `preprocess`."""

from dataclasses import replace
from typing import Any

import numpy as np

from clustune.dataset import Dataset


def preprocess(data: Dataset, steps: list[Any], seed: int) -> Dataset:
    X = np.ascontiguousarray(data.X, dtype=float)
    for step in steps:
        X = {"standardize": standardize, "unit_norm": unit_norm}[step](X)
    return replace(data, X=X)


def standardize(X: np.ndarray) -> np.ndarray:
    """Z-score each column. A constant one becomes zeros, not amplified rounding error."""
    spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    return (X - X.mean(axis=0)) / spread


def unit_norm(X: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return X / np.where(lengths > 0, lengths, 1)
