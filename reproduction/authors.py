"""Our trials' scores beside those that the authors published: the tables of docs/authors.md."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import markdown
import numpy as np
import pandas as pd
from shared import TABLE_2, results

_NAMES = {"AGNews-paraphrase-mpnet": "ag_news-mpnet"}
_OLD = "mbkm-0.24-gold"
METHODS = ["hac-gold", "dbscan", "hdbscan", "birch-gold", "mbkm-gold", _OLD]
_GRIDS = ("balance-scale", "car", "cmc", "tic-tac-toe")
_EQUAL, _ERRORS, _SMALL, _TRIALS = 1e-5, 3, 0.005, 125
_MOST_NAMED = 8
_CAUSES = {
    "version": "[scikit-learn's version](reproduction.md#mini-batch-k-means): 0.24.2 agrees",
    "ties": "Tied distances, so that the order of the rows or rounding decides",
    "classes": "Their configuration gives this set 5 classes, not 10, "
    "and their scores seem to be against a pixel column",
    "embeddings": "[Embeddings that differ a little](#hac-and-birch-on-ag-news)",
    "unexplained": "**Unexplained**",
}


def _compare(ours: pd.Series, theirs: pd.Series, enumerated: bool) -> dict[str, Any]:
    if enumerated:
        gaps = np.abs(ours.to_numpy()[:, None] - theirs.to_numpy())
        agrees = max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < _EQUAL
    else:
        error = np.hypot(ours.sem(), theirs.sem())
        agrees = abs(ours.mean() - theirs.mean()) <= max(_ERRORS * error, _SMALL)
    return {"our mean": ours.mean(), "their mean": theirs.mean(), "agrees": agrees}


def beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """A row for each method and dataset that both have."""
    published = dict(list(theirs.groupby(["method", "dataset"]).ari))
    rows = {
        key: _compare(scores, published[key], key[0] == "hac-gold")
        for key, scores in ours.groupby(["method", "dataset"]).score
        if key in published
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["method", "dataset"])


def summary(pairs: pd.DataFrame) -> pd.DataFrame:
    gaps = (pairs["our mean"] - pairs["their mean"]).abs()
    groups = pairs.assign(gap=gaps).groupby("method", sort=False)
    counts = groups.agrees.agg(lambda agrees: f"{agrees.sum()} of {len(agrees)}")
    means = groups[["our mean", "their mean", "gap"]].mean()
    return pd.concat([counts.rename("Agree"), means.rename(columns=str.capitalize)], axis=1)


def _cause(method: str, dataset: str, agrees: pd.Series) -> str:
    if dataset == "mfeat-pixel":
        return "classes"
    if method == "mbkm-gold" and agrees[_OLD, dataset]:
        return "version"
    if method in ("hac-gold", "birch-gold"):
        return (dict.fromkeys(_GRIDS, "ties") | {TABLE_2: "embeddings"}).get(dataset, "unexplained")
    return "unexplained"


def _where(datasets_by_method: dict[str, list[str]]) -> str:
    methods = defaultdict(list)
    for method, datasets in datasets_by_method.items():
        named = ", ".join(datasets) if len(datasets) <= _MOST_NAMED else f"{len(datasets)} sets"
        methods[named].append(f"`{method}`")
    return "; ".join(f"{', '.join(names)} on {named}" for named, names in methods.items())


def disagreements(pairs: pd.DataFrame) -> pd.DataFrame:
    """For each cause, the methods and datasets that it accounts for."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for method, dataset in pairs.index[~pairs.agrees]:
        found[_cause(method, dataset, pairs.agrees)][method].append(dataset)
    rows = {words: _where(found[cause]) for cause, words in _CAUSES.items() if cause in found}
    return pd.DataFrame({"Disagreements": rows})


def main(reference: Path, ag_news: Path, page: Path) -> None:
    theirs = pd.read_csv(reference).replace({"dataset": _NAMES}).dropna(subset="ari")
    theirs = pd.concat([theirs, theirs.query("method == 'mbkm-gold'").assign(method=_OLD)])
    density = results("trials").query("search == 'random' and method in ['dbscan', 'hdbscan']")
    density = density[density.trial < _TRIALS]
    others = results("trials", "reproduction-authors")
    density = density[density.dataset.isin(others.dataset)]
    pairs = beside(pd.concat([density, others]), theirs).loc[METHODS]
    tables = {
        "agreement": markdown.table(summary(pairs)),
        "causes": markdown.table(disagreements(pairs), "Cause"),
        "ag news": ag_news.read_text(),
    }
    markdown.fill(page, tables)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
