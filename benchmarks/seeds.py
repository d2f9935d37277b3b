"""How far the pick changes with the seed, on the tables in CLUSTUNE_SHARED. About ten minutes."""

import os
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from clustune import TunedClustering

TABLES = Path(os.environ.get("CLUSTUNE_SHARED", "../shared"), "data/tables")
SEEDS = range(3)


def measure(path):
    table = pd.read_csv(path)
    classes = table.pop("label").astype(str)
    models = [TunedClustering(random_state=seed, n_jobs=1).fit(table) for seed in SEEDS]
    picks = [model.labels_ for model in models]
    pairs = list(combinations(picks, 2))
    sizes = [np.bincount(pick[pick >= 0]) for pick in picks]
    found = {
        "ARI between seeds": [adjusted_rand_score(*pair) for pair in pairs],
        "Another number of clusters": [one.max() != other.max() for one, other in pairs],
        "Said to be close": ["close call" in " ".join(model.notes_) for model in models],
        "Clusters": [len(one) for one in sizes],
        "Clusters under 2%": [(one < 0.02 * len(table)).sum() for one in sizes],
        "ARI with the classes": [adjusted_rand_score(classes, pick) for pick in picks],
    }
    return {name: np.mean(values) for name, values in found.items()}


if __name__ == "__main__":
    paths = sorted(TABLES.glob("*.csv.gz"))
    scores = pd.DataFrame({path.name.split(".")[0]: measure(path) for path in paths}).T
    scores.loc["mean"] = scores.mean()
    print(scores.round(3).to_string())
