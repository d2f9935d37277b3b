"""`score.py WHO FILE`: a table of the rivals' ARIs, or of ours on the sets of one fold."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rivals import RIVALS, prepared
from sets import WORK, Source, sources, table_of
from threadpoolctl import threadpool_limits
from train import fold_of

from clustune.clustering.choosing import choose
from clustune.clustering.fitting import find_clustering
from clustune.clustering.request import Request
from clustune.picking.agreement import agreements
from clustune.picking.guidance import Guide
from clustune.picking.picker import load_picker
from clustune.scoring.external import similarity

Scores = Iterator[tuple[str, float]]


def rivals(source: Source, X: Any, classes: np.ndarray) -> Scores:
    """Noise counts as one cluster or as single rows, whichever is better for the rival."""
    X = prepared(X, source.kind)
    for name, rival in RIVALS.items():
        if name != "UMAP + HDBSCAN" or source.kind == "text":
            labels = rival(X, classes.max() + 1)
            yield name, max(similarity(classes, labels), similarity(classes, labels + 1))


def ours(source: Source, X: Any, classes: np.ndarray) -> Scores:
    picker = load_picker(WORK / f"fold-{fold_of(source)}.json")
    random = np.random.default_rng(0)
    fit = find_clustering(table_of(X), Request(), picker=picker)
    yield "clustune", similarity(classes, fit.clusterings[0].labels)
    yield "best of five", max(similarity(classes, one.labels) for one in fit.clusterings)
    pool, truth = fit.pool, classes[fit.sample]
    yield "best of the pool", agreements(truth[None], pool.labels).max()
    yield "has structure", fit.has_structure
    for count in (count for count in (20, 50) if len(truth) >= count + 20):
        asked = {"asked": fit.guide.ask(count), "random": random.permutation(len(truth))[:count]}
        for how, rows in asked.items():
            known = np.full(len(truth), -1)
            known[rows] = np.unique(truth[rows], return_inverse=True)[1]
            guide = Guide.of(pool, fit.guide.prior, known)
            labels, rest = choose(pool, guide, None)[0][0].labels, known < 0
            yield f"{count} {how}", similarity(truth[rest], labels[rest])
        rest = np.setdiff1d(np.arange(len(truth)), asked["asked"])
        yield f"{count} pool", agreements(truth[None, rest], pool.labels[:, rest]).max()


def main(who: str, path: str) -> None:
    rows = []
    for source in sources():
        if source.kind not in ("openml", "words") and who in ("rivals", str(fold_of(source))):
            X, classes = source.load()
            classes = np.unique(classes, return_inverse=True)[1]
            scores = (rivals if who == "rivals" else ours)(source, X, classes)
            print(source.name, flush=True)
            rows += [(source.name, source.kind, what, float(value)) for what, value in scores]
    pd.DataFrame(rows, columns=["set", "kind", "what", "value"]).to_csv(Path(path), index=False)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
