"""Our trials' scores beside those that the authors published: the tables of docs/authors.md."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import markdown
import numpy as np
import pandas as pd
from shared import TABLE_2, matrix, papers_shares, results

from clustune.algorithms import BUILT_IN
from clustune.analysis.importance import Effects, observations
from clustune.core.digests import version
from clustune.core.space import Sizes
from clustune.storage.files import read_about

_NAMES = {"AGNews-paraphrase-mpnet": "ag_news-mpnet"}
METHODS = ["hac-gold", "dbscan", "hdbscan", "birch-gold", "mbkm-gold"]
_GRIDS = ("balance-scale", "car", "cmc", "tic-tac-toe")
_EQUAL, _ERRORS, _SMALL, _TRIALS = 1e-5, 3, 0.005, 125
_CAUSES = {
    "version": "The version: the same trials disagree under the new one and agree under the old",
    "unsettled": "Probably the version, but not repeated under the old one, "
    "or 50 trials are too few to tell",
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
    means = {"our mean": ours.mean(), "their mean": theirs.mean()}
    return means | {"our best": ours.max(), "their best": theirs.max(), "agrees": agrees}


def beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """A row for each method and dataset that both have."""
    published = dict(list(theirs.groupby(["method", "dataset"]).ari))
    rows = {
        key: _compare(scores, published[key], key[0] == "hac-gold")
        for key, scores in ours.groupby(["method", "dataset"]).score
        if key in published
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["method", "dataset"])


def summary(pairs: pd.DataFrame, by: str) -> pd.DataFrame:
    groups = pairs.assign(gap=(pairs["our mean"] - pairs["their mean"]).abs()).groupby(
        by, sort=False
    )
    counts = groups.agrees.agg(lambda agrees: f"{agrees.sum()} of {len(agrees)}")
    means = groups[["our mean", "their mean", "gap", "our best", "their best"]].mean()
    return pd.concat([counts.rename("Agree"), means.rename(columns=str.capitalize)], axis=1)


def _cause(method: str, dataset: str, repeats: pd.DataFrame) -> str:
    """`repeats` says, by dataset, whether mbkm-gold agrees under the new and the old version."""
    if dataset == "mfeat-pixel":
        return "classes"
    if method == "mbkm-gold":
        if dataset not in repeats.index or repeats.new[dataset]:
            return "unsettled"
        return "version" if repeats.old[dataset] else "unexplained"
    merging = dict.fromkeys(_GRIDS, "ties") | {TABLE_2: "embeddings"}
    return (
        merging.get(dataset, "unexplained")
        if method in ("hac-gold", "birch-gold")
        else "unexplained"
    )


def disagreements(pairs: pd.DataFrame, repeats: pd.DataFrame) -> pd.DataFrame:
    """For each cause, the methods and datasets that it accounts for."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for method, dataset in pairs.index[~pairs.agrees]:
        found[_cause(method, dataset, repeats)][method].append(dataset)
    rows = {
        words: "; ".join(f"`{name}` on {', '.join(sets)}" for name, sets in found[cause].items())
        for cause, words in _CAUSES.items()
        if cause in found
    }
    return pd.DataFrame({"Disagreements": rows})


def old_importance(trials: pd.DataFrame) -> pd.DataFrame:
    """mbkm-gold's main effects on the data of Table 2: the paper's, and these trials'."""
    about = read_about(matrix(TABLE_2))
    space = BUILT_IN["mbkm-gold"].resolve(Sizes(about["rows"], about["classes"]))[0]
    ((_, params, scores),) = observations(trials[trials.dataset == TABLE_2], "pooled")
    shares = Effects(params, scores, space).table()
    theirs = papers_shares()[TABLE_2]["mbkm-gold"]
    ours = 100 * shares.set_index("parameters").share[theirs.index]
    both = pd.DataFrame({"The paper": theirs, "Under the old scikit-learn": ours})
    return both.rename("`{}`".format)


def main(reference: Path, old_mbkm: Path, ag_news: Path, page: Path) -> None:
    theirs = pd.read_csv(reference).replace({"dataset": _NAMES}).dropna(subset="ari")
    density = results("trials").query("search == 'random' and method in ['dbscan', 'hdbscan']")
    density = density[density.trial < _TRIALS]
    others = results("trials", "reproduction-authors")
    density = density[density.dataset.isin(others.dataset)]
    pairs = beside(pd.concat([density, others]), theirs).loc[METHODS]

    repeated = pd.read_csv(old_mbkm).assign(method="mbkm-gold")
    new = others.merge(repeated[["dataset", "method", "trial"]])
    old = new.drop(columns="score").merge(repeated)
    versions = pd.concat(
        {version("scikit-learn"): beside(new, theirs), old.version[0]: beside(old, theirs)},
        names=["version"],
    )
    agreeing = versions.agrees.droplevel("method").unstack("version")
    repeats = agreeing.rename(columns={version("scikit-learn"): "new", old.version[0]: "old"})
    tables = {
        "agreement": markdown.table(summary(pairs, "method")),
        "causes": markdown.table(disagreements(pairs, repeats), "Cause"),
        "versions": markdown.table(summary(versions, "version"), "scikit-learn"),
        "old importance": markdown.table(old_importance(old), form=".1f"),
        "ag news": ag_news.read_text(),
    }
    markdown.fill(page, tables)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
