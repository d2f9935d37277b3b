"""Cluster labels in the one form that the rest of the package expects."""

from typing import Any

import numpy as np


class InvalidLabels(ValueError):
    """An algorithm returned something other than one label per row."""


def as_partition(result: Any, rows: int) -> np.ndarray:
    """Number clusters from 0 by first appearance; any negative label is noise, -1."""
    try:
        labels = np.asarray(result)
        if labels.shape == (rows, 1):
            labels = labels[:, 0]
        if labels.shape != (rows,):
            raise ValueError(f"got {type(result).__name__} of shape {labels.shape}")
        if labels.dtype.kind == "f" and not (labels == np.round(labels)).all():
            raise ValueError("got fractions or NaN")
        clustered = labels >= 0 if labels.dtype.kind in "if" else np.ones(rows, dtype=bool)
        _, first, codes = np.unique(labels[clustered], return_index=True, return_inverse=True)
    except (TypeError, ValueError) as error:
        raise InvalidLabels(f"expected one label for each of {rows} rows; {error}") from None
    partition = np.full(rows, -1, dtype=np.int32)
    partition[clustered] = np.argsort(np.argsort(first))[codes]
    return partition


def noise_as_singletons(partition: np.ndarray) -> np.ndarray:
    labels = partition.astype(np.int64)
    noise = labels < 0
    labels[noise] = labels.max() + 1 + np.arange(noise.sum())
    return labels


def cut(gaps: np.ndarray, height: float) -> np.ndarray:
    """The clusters of parts in a row, which `gaps` above `height` divide."""
    return np.append(0, np.cumsum(gaps > height))
