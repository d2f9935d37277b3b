"""The adjusted Rand index between many partitions, which have no noise."""

import numpy as np

from clustune.native import compiled


def agreements(first: np.ndarray, second: np.ndarray | None = None) -> np.ndarray:
    """Between each row of `first` and each of `second`, or else each other row of `first`."""
    mine = np.ascontiguousarray(first, np.int16)
    theirs = mine if second is None else np.ascontiguousarray(second, np.int16)
    counts = theirs.max(axis=1) + 1
    cells = np.zeros((int(mine.max()) + 1) * int(counts.max()), np.int32)
    both = np.zeros((len(mine), len(theirs)))
    for row, labels in enumerate(mine):
        compiled.shared_pairs(
            labels, theirs[: row + 1] if second is None else theirs, counts, cells, both[row]
        )
    if second is None:
        both += np.tril(both, -1).T
    own, other = _pairs(mine)[:, None], _pairs(theirs)
    chance = own * other / max(mine.shape[1] * (mine.shape[1] - 1) / 2, 1)
    most = (own + other) / 2 - chance
    return np.divide(both - chance, most, np.ones_like(both), where=most > 0)


def crosstab(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The number of rows for each two labels."""
    shape = int(first.max()) + 1, int(second.max()) + 1
    pairs = np.ravel_multi_index((first, second), shape)
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


def _pairs(partitions: np.ndarray) -> np.ndarray:
    return np.array([sizes @ (sizes - 1) / 2 for sizes in map(np.bincount, partitions)])
