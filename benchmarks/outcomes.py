"""`outcomes.py`: the variance that six segments explain on rows never seen, for docs/picking.md."""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from clustune import TunedClustering

SEGMENTS, HALVINGS = 6, 5


def explained(y, seen, labels):
    """By the segments' means on the seen half."""
    means = y[seen].groupby(labels[seen]).mean()
    left = y[~seen] - means.reindex(labels[~seen]).fillna(y[seen].mean()).to_numpy()
    return 1 - (left**2).sum().sum() / ((y[~seen] - y[seen].mean()) ** 2).sum().sum()


def scores(table, outcome, seed):
    table = table.dropna(subset=outcome).reset_index(drop=True)
    given, seen = table.pop(outcome), np.random.default_rng(seed).random(len(table)) < 0.5
    y = pd.get_dummies(given.to_frame(), dtype=float)
    few = [c for c in table if table[c].dtype != object or table[c].nunique() <= 50]
    X = pd.get_dummies(table[few], dtype=float)
    X = StandardScaler().fit(X[seen]).transform(X.fillna(X[seen].median()))
    start = time.process_time()
    model = TunedClustering(SEGMENTS, n_jobs=1).fit(table[seen], outcome=given[seen])
    seconds = time.process_time() - start
    tree = DecisionTreeRegressor(max_leaf_nodes=SEGMENTS, random_state=0).fit(X[seen], y[seen])
    found = {
        "`--outcome`": model.predict(table),
        "A tree of 6 leaves": tree.apply(X),
        "k-means": KMeans(SEGMENTS, n_init=10, random_state=0).fit(X[seen]).predict(X),
    }
    shares = {name: explained(y, seen, labels) for name, labels in found.items()}
    return shares | {"As reported": model.outcome_explained_, "CPU seconds": seconds}


def main(*others):
    """Further tables are given as FILE=COLUMN."""
    folder = Path(os.environ["CLUSTUNE_SHARED"], "data/outcomes")
    listed = pd.read_csv(folder / "MANIFEST.tsv", sep="\t")
    tables = [one.split("=") for one in others] or zip(listed.file, listed.outcome, strict=True)
    rows = {}
    for file, column in tables:
        each = [scores(pd.read_csv(folder / file), column, seed) for seed in range(HALVINGS)]
        rows[Path(file).name] = pd.DataFrame(each).mean()
    table = pd.DataFrame(rows).T
    print(pd.concat([table, table.mean().to_frame("Mean").T]).round(3).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
