"""Repeat a few of a study's trials through the library, so that a drift cannot go unnoticed."""

import time
import warnings
from itertools import islice
from typing import Any

import numpy as np

from clustune.algorithms import make_engine, takes_seed
from clustune.dataset import Dataset, sizes_of
from clustune.methods import Method
from clustune.partition import as_partition, noise_as_singletons
from clustune.scoring.external import Contingency, ari
from clustune.scoring.internal import sample_rows
from clustune.search.draws import draws
from clustune.space import Params

ROWS, TRIALS, SECONDS = 1500, 5, 2.0  # per method; the library may not fit the whole dataset
_CLOSE = 0.95
_EXACT = ("hac", "dbscan")


def similarity(first: np.ndarray, second: np.ndarray) -> float:
    """The ARI between two labellings."""
    a, b = (noise_as_singletons(as_partition(labels, len(first))) for labels in (first, second))
    return ari(Contingency(a, b))


def _as_exact_hdbscan(X: np.ndarray, params: Params, labels: np.ndarray) -> bool:
    """By default the package approximates the spanning tree, which the fast engine finds exactly.

    It also breaks ties by row order, so ask no more than it can do itself on reversed rows.
    """
    exact = params | {"approx_min_span_tree": False}
    forward, reverse = (
        make_engine("hdbscan", X[::step].copy(), "library").cluster(**exact)[::step]
        for step in (1, -1)
    )
    return similarity(forward, labels) >= _CLOSE * similarity(forward, reverse)


def _left_to_rounding(X: np.ndarray, params: Params, expected: np.ndarray) -> bool:
    """On a grid of tied distances, BIRCH's own answer changes with the order of the columns."""
    mirrored = make_engine("birch", X[:, ::-1].copy(), "library").cluster(**params)
    return similarity(expected, mirrored) < _CLOSE


def check_agreement(name: str, data: Dataset, method: Method, seed: int) -> dict[str, Any]:
    rows = sample_rows(len(data.X), ROWS, seed)
    X, algorithm = data.X[rows], method.algorithm
    space, fixed = method.resolve(sizes_of(data))
    fast, library = (make_engine(algorithm, X, engine) for engine in ("fast", "library"))
    found, misses, spent = [], 0, 0.0
    for setting in islice(draws(space, seed, name, method.name), TRIALS):
        params = {"random_state": seed % 2**32} if takes_seed(algorithm) else {}
        params |= fixed | setting
        start = time.process_time()
        try:
            with warnings.catch_warnings(action="ignore"):
                expected = library.cluster(**params)
        except Exception:  # A setting that the library refuses has nothing to agree with.
            continue
        spent += time.process_time() - start
        labels = fast.cluster(**params)
        found.append(similarity(expected, labels))
        if found[-1] < (1.0 if algorithm in _EXACT else _CLOSE):
            misses += not (
                (algorithm == "hdbscan" and _as_exact_hdbscan(X, params, labels))
                or (algorithm == "birch" and _left_to_rounding(X, params, expected))
            )
        if spent > SECONDS:
            break
    return {
        "dataset": name,
        "method": method.name,
        "trials": len(found),
        "identical": found.count(1.0),
        "lowest_ari": min(found, default=None),
        "agrees": misses <= (0 if algorithm in _EXACT else len(found) // 2),
    }
