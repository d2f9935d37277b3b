"""Repeat mbkm-gold's trials under old-sklearn.yaml, whose Python cannot import clustune."""

import csv
import json
import sys
from pathlib import Path

import numpy as np
import sklearn
from sklearn.cluster import MiniBatchKMeans
from sklearn.metrics import adjusted_rand_score


def main(plan: Path, output: Path) -> None:
    with output.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["dataset", "trial", "score", "version"])
        for dataset, work in json.loads(plan.read_text()).items():
            with np.load(work["matrix"]) as arrays:
                X, y = arrays["X"], arrays["y"]
            for trial, params in enumerate(work["settings"]):
                score = adjusted_rand_score(y, MiniBatchKMeans(**params).fit(X).labels_)
                rows.writerow([dataset, trial, round(score, 6), sklearn.__version__])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
