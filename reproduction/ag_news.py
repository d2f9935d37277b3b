"""How far the scores of HAC and BIRCH on AG News move when its embeddings barely do."""

import sys
from collections.abc import Iterator
from pathlib import Path

import markdown
import numpy as np
import pandas as pd
from shared import TABLE_2, raw_data
from sklearn.metrics import adjusted_rand_score

import clustune

_REPEATS = 8
_COLUMNS = ["HAC, Ward", "HAC, second best", "HAC, third best", "BIRCH"]
# The other linkages score 0 on both sides. BIRCH is Ward's, cut at the authors' three clusters.
_CUTS = [("ward", 4), ("complete", 4), ("weighted", 4), ("ward", 3)]


def _variants(X: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each kind of change, with the embeddings and the rows that it leaves."""
    random, rows = np.random.default_rng(0), np.arange(len(X))
    yield "Ours", X, rows
    yield "Rows shuffled", X, random.permutation(rows)
    yield "Noise of 0.001%", X + 1e-5 * X.std() * random.standard_normal(X.shape), rows
    for _ in range(_REPEATS):
        noise = 1e-3 * X.std() * random.standard_normal(X.shape)
        yield f"Noise of 0.1%, {_REPEATS} times", X + noise, rows
    for _ in range(_REPEATS):
        kept = np.delete(rows, random.integers(len(X)))
        yield f"One row of {len(X):,} left out, {_REPEATS} times", X, kept


def _theirs(reference: Path) -> Iterator[list]:
    trials = pd.read_csv(reference).query("dataset == 'AGNews-paraphrase-mpnet'")
    scores = trials.groupby("method").ari.unique()
    for birch in scores["birch-gold"]:
        yield ["The authors'", *sorted(scores["hac-gold"], reverse=True)[:3], birch]


def _span(scores: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{end:z.3f}" for end in (scores.min(), scores.max())))


def main(reference: Path, output: Path) -> None:
    original, y = raw_data(TABLE_2)
    found = list(_theirs(reference))
    for change, X, rows in _variants(original.astype(float)):
        engine = clustune.prepare("hac", X[rows], steps=["standardize"])
        cuts = (engine.cluster(linkage=linkage, n_clusters=k) for linkage, k in _CUTS)
        ward, *others, birch = (adjusted_rand_score(y[rows], labels) for labels in cuts)
        found.append([change, ward, *sorted(others, reverse=True), birch])
    spans = pd.DataFrame(found, columns=["", *_COLUMNS]).groupby("", sort=False).agg(_span)
    output.write_text(markdown.table(spans))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
