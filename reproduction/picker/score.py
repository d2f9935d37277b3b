"""`score.py WHO FILE`: a table of the rivals' ARIs, or of ours on the sets of one fold."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rivals import OF_MIXED_TABLES, RIVALS, prepared
from sets import BATTERY, WORK, Source, fitted, sources
from threadpoolctl import threadpool_limits
from train import fold_of
from trust import Scores, confidence, in_halves, rules

from clustune.clustering.choosing import choose
from clustune.data.columns.prose import WORDS_ONLY
from clustune.picking.guidance import Guide
from clustune.picking.picker import load_picker
from clustune.scoring.agreement import agreements
from clustune.scoring.external import similarity

_RIVALS_ROWS = 10_000


def rivals(source: Source, X: Any, classes: np.ndarray) -> Scores:
    """Noise counts as one cluster or as single rows, whichever is better for the rival."""
    rows = np.random.default_rng(0).permutation(len(classes))[:_RIVALS_ROWS]
    X, classes = getattr(X, "iloc", X)[rows], classes[rows]
    points, count = prepared(X, source.kind), len(np.unique(classes))
    found = {name: rival(points, count) for name, rival in RIVALS.items()}
    if source.kind == "mixed":
        found |= {name: rival(X, count) for name, rival in OF_MIXED_TABLES.items()}
    for name, labels in found.items():
        yield name, max(similarity(classes, labels), similarity(classes, labels + 1))


def ours(source: Source, X: Any, classes: np.ndarray) -> Scores:
    picker = load_picker(WORK / f"fold-{fold_of(source)}.json")
    random = np.random.default_rng(0)
    fit = fitted(X, picker)
    result, pool, truth = fit.result, fit.pool, classes[fit.sample]
    five = map(result.model.as_found, range(len(result.model.clusterings)))
    yield "clustune", similarity(classes, result.labels(result.current))
    yield "best of five", max(similarity(classes, result.labels(one)) for one in five)
    yield "best level", max(similarity(classes, result.labels(one)) for one in result.levels)
    yield "best of the pool", agreements(truth[None], pool.labels).max()
    yield "has structure", result.model.require_search("scores").has_structure
    if source.kind == "text":
        by_words = fitted(X, picker, WORDS_ONLY).result
        yield "by words alone", similarity(classes, by_words.labels(by_words.current))
    if source.kind == "mixed":
        yield from rules(result)
    if source.kind in (*BATTERY, "mixed") and source.kind != "shape":
        yield from confidence(fit, classes)
        yield from in_halves(X, classes, picker)
    for count in (
        count for count in (20, 50) if len(truth) >= count + 20 and source.kind in BATTERY
    ):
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
        if source.kind != "openml" and who in ("rivals", str(fold_of(source))):
            X, classes = source.load()
            scores = (rivals if who == "rivals" else ours)(source, X, classes)
            print(source.name, flush=True)
            rows += [(source.name, source.kind, what, float(value)) for what, value in scores]
    pd.DataFrame(rows, columns=["set", "kind", "what", "value"]).to_csv(Path(path), index=False)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
