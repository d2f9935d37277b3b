"""Repeat a few of a study's trials through the library, so that a drift cannot go unnoticed."""

import time
import warnings
from itertools import islice
from typing import Any

import numpy as np

from clustune.algorithms import ALGORITHMS
from clustune.algorithms.algorithm import Algorithm
from clustune.core.dataset import Dataset, sample_rows, sizes_of
from clustune.core.matrix import dense_rows
from clustune.core.method import Method
from clustune.core.space import Params
from clustune.experiment.pipeline import Pipeline
from clustune.scoring.external import similarity
from clustune.search.draws import draws
from clustune.storage.shared import Shared

ROWS, TRIALS, SECONDS = 1500, 5, 2.0  # per method; the library may not fit the whole dataset
CLOSE = 0.95  # the ARI from which two answers count as alike
_JITTER, _ATTEMPTS, _ORDERS = 1e-4, 3, 10


def _without_shortcuts(algorithm: Algorithm, X: np.ndarray, params: Params) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):
        return algorithm.library(X, **params | dict(algorithm.no_shortcuts))


def _agrees_without_ties(algorithm: Algorithm, X: np.ndarray, params: Params) -> bool:
    """Rows moved a little have no tied distances, whose order is anyone's choice."""
    for seed in range(_ATTEMPTS):
        moved = X + _JITTER * X.std() * np.random.default_rng(seed).standard_normal(X.shape)
        expected = _without_shortcuts(algorithm, moved, params)
        if similarity(expected, algorithm.prepare(moved, "fast").cluster(**params)) >= CLOSE:
            return True
    return False


def _agrees_in_another_order(
    algorithm: Algorithm, X: np.ndarray, params: Params, labels: np.ndarray
) -> bool:
    """HDBSCAN's edges tie at a row's core distance, noise or not, and the rows' order decides."""
    for seed in range(_ORDERS):
        order = np.random.default_rng(seed).permutation(len(X))
        expected = _without_shortcuts(algorithm, X[order], params)
        if similarity(expected, labels[order]) >= CLOSE:
            return True
    return False


def check_agreement(
    name: str, data: Dataset, method: Method, seed: int, shared: Shared | None = None
) -> dict[str, Any]:
    """Steps are the library's under either engine, so one setting of theirs serves."""
    X, algorithm = data.X, ALGORITHMS[method.algorithm]
    space, fixed = method.resolve(sizes_of(data))
    settings = [fixed | drawn for drawn in islice(draws(space, seed, name, method.name), TRIALS)]
    if method.steps:
        pipeline = Pipeline(algorithm, method.steps, X, "fast", shared or Shared(), seed)
        try:
            X = pipeline.matrix(pipeline.settle(settings[0])[0])
            settings = [pipeline.settle(setting)[1] for setting in settings]
        except Exception:  # The trials report it.
            settings = []
    X = dense_rows(X, sample_rows(X.shape[0], ROWS, seed))
    fast, found, spent = algorithm.prepare(X, "fast"), [], 0.0
    alike = explained = 0
    for setting in settings:
        params = {"random_state": seed % 2**32} if algorithm.takes_seed else {}
        params |= setting
        start = time.process_time()
        try:
            with warnings.catch_warnings(action="ignore"):
                expected = algorithm.library(X, **params)
        except Exception:  # A setting that the library refuses has nothing to agree with.
            continue
        spent += time.process_time() - start
        labels = fast.cluster(**params)
        found.append(similarity(expected, labels))
        if found[-1] < 1 and not algorithm.exact:
            if found[-1] >= CLOSE:
                alike += 1
            elif _agrees_without_ties(algorithm, X, params) or _agrees_in_another_order(
                algorithm, X, params, labels
            ):
                explained += 1
        if spent > SECONDS:
            break
    return {
        "dataset": name,
        "method": method.name,
        "trials": len(found),
        "identical": found.count(1.0),
        "lowest_ari": min(found, default=None),
        "agrees": found.count(1.0) + alike + explained == len(found),
        "alike": alike,
        "explained": explained,
    }
