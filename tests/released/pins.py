"""What each built-in algorithm draws and returns, as recorded in pins.json. To pin one again:

    PYTHONPATH=tests python -m released.pins ALGORITHM NEW_REVISION

Stored trials are reused on the promise that these answers stay the same, so other answers need a
higher revision.
"""

import hashlib
import json
import sys
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import clustune

FILE = Path(__file__).with_name("pins.json")
# The shipped lists may be learnt anew, but a listed setting must go on giving the same trial.
LISTS = json.loads(FILE.with_name("pinned_portfolios.json").read_text())["lists"]
METHODS = ["mbkm", "hac", "birch", "dbscan", "hdbscan", "mbkm-gold", "hac-gold", "birch-gold"]
PINNED = [*METHODS, "kmeans", "gmm", "spectral", "leiden"]
CLASSES, OPENING = 4, 3


def grid(**values):
    return [dict(zip(values, setting, strict=True)) for setting in product(*values.values())]


SETTINGS = {
    "kmeans": grid(n_clusters=[3, 9], n_init=[1, 4], random_state=[0]),
    "gmm": grid(n_components=[3, 6], covariance_type=["full", "diag"], random_state=[0]),
    "spectral": grid(n_clusters=[4, 7], n_neighbors=[10, 50], random_state=[0]),
    "leiden": grid(n_neighbors=[5, 20], resolution=[0.3, 1.5], random_state=[0]),
    "mbkm": [
        *grid(n_clusters=[3, 9], batch_size=[20, 256], n_init=[1, 4], random_state=[0]),
        *grid(n_clusters=[6], tol=[0.0, 0.01], reassignment_ratio=[0.0, 0.6], random_state=[1]),
    ],
    "hac": grid(
        linkage=["single", "complete", "average", "centroid", "median", "ward", "weighted"],
        n_clusters=[3, 11],
    ),
    "birch": grid(threshold=[0.05, 0.2, 0.45], branching_factor=[5, 50], n_clusters=[3, 8]),
    "dbscan": grid(eps=[0.015, 0.03, 0.06, 0.12], min_samples=[2, 5, 12], metric=["cosine"]),
    "hdbscan": [
        *grid(min_samples=[2, 3, 5, 9], min_cluster_size=[2, 8]),
        *grid(min_samples=[2, 3], min_cluster_size=[3], cluster_selection_epsilon=[0.2, 0.35]),
    ],
}


def blobs(seed, rows, features):
    """Overlapping, so that settings disagree; continuous, so that no rounding breaks a tie."""
    random = np.random.RandomState(seed)  # numpy freezes this stream, unlike a Generator's.
    y = np.arange(rows) % CLASSES
    X = random.normal(size=(CLASSES, features))[y]
    return X + random.normal(size=X.shape) * np.array([0.25, 0.4, 0.6, 0.9])[y, None], y


def depends_on_cpu(params):
    """A tiny batch makes mbkm sort tied counts, which numpy orders by the CPU's instructions."""
    return params.get("batch_size", np.inf) < 2 * params.get("n_clusters", CLASSES)


@patch("clustune.experiment.portfolio.shipped_lists", lambda: LISTS)
def searched(method):
    """Guided tries are left out, as they follow the Gaussian process's rounding."""
    trials = clustune.evaluate(
        *blobs(0, 300, 6),
        methods=[method],
        random={"trials": 6},
        portfolio={"tries": 10},
        bayes={"seeds": 2, "initial": OPENING, "steps": 1},
    ).trials
    assert set(trials.status) == {"ok"}
    return {
        f"{method} {row.search} {row.seed} {row.trial}": [
            json.loads(row.params),
            None if pd.isna(row.random_state) else int(row.random_state),
            None if depends_on_cpu(json.loads(row.params)) else row.partition,
        ]
        for _, run in trials.groupby(["search", "seed"], sort=False)
        for row in (run.head(OPENING) if run.search.iloc[0] == "bayes" else run).itertuples()
    }


def fingerprint(labels):
    """The clusters, the noise and a digest, whatever the clusters' numbers."""
    codes = np.full(len(labels), -1, "<i4")
    codes[labels >= 0] = pd.factorize(labels[labels >= 0])[0]
    return f"{codes.max() + 1} {(codes < 0).sum()} {hashlib.sha256(codes).hexdigest()[:12]}"


def clustered(algorithm):
    # The engines take other paths on wide data, where plain blobs would be too easy to tell apart.
    wide = blobs(2, 160, 5)[0] @ np.random.RandomState(2).normal(size=(5, 70))
    found = {}
    for name, X in {"narrow": blobs(1, 240, 5)[0], "wide": wide}.items():
        prepared = clustune.prepare(algorithm, X / np.linalg.norm(X, axis=1, keepdims=True))
        for setting in SETTINGS[algorithm]:
            key = " ".join([name, *(f"{key}={value}" for key, value in setting.items())])
            found[key] = fingerprint(prepared.cluster(**setting))
    return found


def answers(algorithm):
    methods = [method for method in PINNED if method.removesuffix("-gold") == algorithm]
    trials = {key: trial for method in methods for key, trial in searched(method).items()}
    return trials | clustered(algorithm)


def read():
    return json.loads(FILE.read_text())


def write(pins):
    """One answer to a line, so that a diff shows which have moved."""

    def block(entries):
        return "{\n" + ",\n".join(f'"{key}":{text}' for key, text in entries) + "\n}"

    def lines(pinned):
        return block((k, json.dumps(v, separators=(",", ":"))) for k, v in pinned.items())

    FILE.write_text(block((name, lines(pinned)) for name, pinned in pins.items()) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SETTINGS:
        sys.exit(__doc__)
    pins, algorithm, revision = read(), sys.argv[1], int(sys.argv[2])
    if revision <= pins.get(algorithm, {}).get("revision", 0):
        sys.exit(f"{algorithm} is pinned at revision {pins[algorithm]['revision']}; raise it")
    write(pins | {algorithm: {"revision": revision, **answers(algorithm)}})
