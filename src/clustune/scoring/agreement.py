"""The adjusted Rand index (ARI), and the table behind it. These partitions have no noise."""

import math
from typing import Any

import numpy as np

from clustune.kernels.tallies import shared_pairs


def adjusted_rand(both: Any, first: Any, second: Any, rows: int) -> Any:
    """From the pairs of rows that both partitions join, and that each does. Arrays will do too."""
    total, product = math.comb(rows, 2), first * second
    spread = (first + second) * total - 2 * product
    trivial = spread == 0  # Both join all rows, or none. That 0 / 0 counts as 1.
    return (2 * (both * total - product) + trivial) / (spread + trivial)


def agreements(first: np.ndarray, second: np.ndarray | None = None) -> np.ndarray:
    """The ARI between each row of `first` and each of `second`, or else each row of `first`."""
    own = _joined_pairs(first)
    other = own if second is None else _joined_pairs(second)
    return adjusted_rand(shared_pairs(first, second), own[:, None], other, first.shape[1])


def crosstab(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The number of rows for each two labels."""
    shape = int(first.max()) + 1, int(second.max()) + 1
    pairs = np.ravel_multi_index((first, second), shape)
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


def _joined_pairs(partitions: np.ndarray) -> np.ndarray:
    """They are those that each shares with one cluster of all rows."""
    return shared_pairs(np.zeros_like(partitions[:1]), partitions)[0]
