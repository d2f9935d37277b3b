"""Time and peak memory at n and 10n rows, each case in a process of its own."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
from inputs import ALGORITHMS, load, settings

from clustune.algorithms import algorithm_named
from clustune.core.dataset import Dataset
from clustune.workflow.resources import megabytes

ROWS = {"electricity": 45_312, "wide": 20_000}
TRIALS = 3


def dataset(name, rows):
    """The wide input is synthetic: AG News embeddings, drawn again with noise."""
    data, rng = load("ag_news" if name == "wide" else name), np.random.default_rng(0)
    chosen = rng.choice(len(data.X), rows, replace=name == "wide")
    X = data.X[chosen]
    for block in np.array_split(X, 50) if name == "wide" else []:
        block += rng.normal(scale=0.02, size=block.shape)
        block /= np.linalg.norm(block, axis=1, keepdims=True)
    return Dataset(X, data.y[chosen])


def measure(name, rows, algorithm):
    data, declaration = dataset(name, rows), algorithm_named(algorithm)
    declaration.prepare(data.X[:150], "fast").cluster()  # for the imports
    start = time.process_time()
    engine = declaration.prepare(data.X, "fast")
    engine.build_index()
    prepared = time.process_time()
    for params in settings(algorithm, data, TRIALS):
        engine.cluster(**params)
    trial = (time.process_time() - prepared) / TRIALS
    declared = max(
        megabytes(data.X.size + declaration.search_floats(*data.X.shape, "fast")),
        megabytes(declaration.index_floats(*data.X.shape, 1)) * declaration.indexed,
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return prepared - start, f"{trial:.2f}", f"{peak:.1f} ({declared / 1000:.1f})"


def scale():
    rows = {}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, n in ROWS.items():
            for algorithm in ALGORITHMS:
                small, large = (
                    pool.submit(measure, name, n // k, algorithm).result() for k in (10, 1)
                )
                rows[f"{name}, `{algorithm}`"] = small + large
    columns = [f"{n}: {what}" for n in ("n/10", "n") for what in ("prepare, s", "trial, s", "GB")]
    return {"scale": pd.DataFrame.from_dict(rows, orient="index", columns=columns)}
