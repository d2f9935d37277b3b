"""The time and peak memory of one clustering on two cores, each case in a process of its own."""

import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

TEXTS = Path(os.environ.get("CLUSTUNE_SHARED", "../shared"), "data/real/stackoverflow.csv.gz")


def blobs(rows, features, groups=8, spread=4):
    from sklearn.datasets import make_blobs

    return make_blobs(rows, features, centers=groups, cluster_std=spread, random_state=0)


def mixed(rows):
    X, y = blobs(rows, 12)
    table = pd.DataFrame(X).add_prefix("column ")
    for name in table.columns[6:]:
        table[name] = pd.qcut(table[name], 4, [*"abcd"]).astype(str)
    return table, y


def texts(rows):
    table = pd.read_csv(TEXTS).sample(rows, random_state=0)
    return list(table.text), table.label


def rare(rows):
    """Only the five groups of 40 rows, and as many other rows, are scored."""
    X, y = blobs(rows, 10, 3, 1)
    X[:200] = 30 * np.eye(5, 10).repeat(40, axis=0) + np.random.default_rng(0).normal(
        size=(200, 10)
    )
    y[:200] = 3 + np.arange(200) // 40
    return X, y[:400]


CASES = {
    "1,000 by 20": (blobs, 1000, 20),
    "1,000 by 1,000": (blobs, 1000, 1000),
    "100,000 by 20": (blobs, 100_000, 20),
    "1,000,000 by 20": (blobs, 1_000_000, 20),
    "100,000 mixed rows": (mixed, 100_000),
    "10,000 short texts, with embedding": (texts, 10_000),
    "400 groups in 60,000 rows": (blobs, 60_000, 10, 400, 1),
    "5 groups of 40 in 300,000 rows": (rare, 300_000),
}


def measure(make, *arguments):
    from sklearn.metrics import adjusted_rand_score

    from clustune import TunedClustering

    X, y = make(*arguments)
    with TemporaryDirectory() as cache:
        os.environ["HF_HOME"] = os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))
        os.environ["XDG_CACHE_HOME"] = cache  # so that no text is known
        start = time.perf_counter()
        labels = TunedClustering(n_jobs=2).fit_predict(X)
    return {
        "Time": f"{time.perf_counter() - start:.1f} s",
        "Peak memory": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.1f} GB",
        "ARI": f"{adjusted_rand_score(y, labels[: len(y)]):.3f}",
    }


def clustering():
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = {name: pool.submit(measure, *case).result() for name, case in CASES.items()}
    return {"clustering": pd.DataFrame.from_dict(rows, orient="index")}
