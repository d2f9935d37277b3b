"""The least time for the work that defines BIRCH and mini-batch k-means, at this core's best rates.

Everything else that they do is counted as free.
"""

import timeit
from functools import cache

import numpy as np

from clustune.algorithms.algorithm import TABLE_ROWS
from clustune.algorithms.birch import NARROW_FEATURES
from clustune.algorithms.mbkm import tables
from clustune.kernels.cf_tree import FeatureTree

_USUAL_FILL = 0.7  # of a node in BIRCH's tree


@cache
def multiplications_per_second(dtype):
    square = np.ones((1000, 1000), dtype)
    return 1000**3 / min(timeit.repeat(lambda: square @ square, number=1, repeat=5))


@cache
def bytes_per_second():
    values = np.ones(10**8, np.float32)
    return values.nbytes / min(timeit.repeat(lambda: values @ values, number=1, repeat=5))


def table_seconds(X, bytes_read):
    building = len(X) ** 2 / 2 * X.shape[1] / multiplications_per_second(float)
    return building + bytes_read / bytes_per_second()


def mbkm(X, trials):
    """k-means++ measures each candidate on one sample, and each centre on a second."""
    n, features = X.shape
    centres = np.array([trial["n_init"] * trial["n_clusters"] for trial in trials])
    tries = 2 + np.log([trial["n_clusters"] for trial in trials]).astype(int)
    if tables(n, features)[0]:
        return "Reading a byte for each distance of a candidate", table_seconds(
            X, n * centres @ tries
        )
    distinct = n * (1 - np.exp([-trial["init_size"] / n for trial in trials]))
    products = features * (centres * (tries + 1)) @ distinct
    return "Each candidate's distances", products / multiplications_per_second(np.float32)


def birch(X, trials):
    """The tree compares a row with the entries on its way, and Ward's step all pairs of leaves'."""
    n, features = X.shape
    if n <= TABLE_ROWS and features > NARROW_FEATURES:
        return "Reading the table one and a half times", table_seconds(
            X, 4 * 1.5 * n**2 * len(trials)
        )
    distances, tree = 0, FeatureTree(X)
    for trial in trials:
        count = len(tree.subclusters(trial["threshold"], trial["branching_factor"]))
        width = _USUAL_FILL * trial["branching_factor"]
        distances += n * min(count, width * max(np.log(count) / np.log(width), 1)) + count**2 / 2
    seconds = distances * features / multiplications_per_second(np.float32)
    return "The tree's distances, and each pair of subclusters once", seconds


FLOORS = {"birch": birch, "mbkm": mbkm}
