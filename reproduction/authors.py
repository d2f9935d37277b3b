"""Our trials' scores beside those that the authors published."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from shared import results

_NAMES = {"AGNews-paraphrase-mpnet": "ag_news-mpnet"}
METHODS = ["hac-gold", "dbscan", "hdbscan", "birch-gold", "mbkm-gold"]
_EQUAL, _ERRORS, _SMALL = 1e-5, 3, 0.005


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


def facts(reference: Path, old_mbkm: Path) -> dict[str, Any]:
    theirs = pd.read_csv(reference).replace({"dataset": _NAMES}).dropna(subset="ari")
    density = results("trials").query("search == 'random' and method in ['dbscan', 'hdbscan']")
    others = results("trials", "reproduction-authors")
    pairs = beside(pd.concat([density, others]), theirs).loc[METHODS]

    old = pd.read_csv(old_mbkm, dtype={"version": str}).assign(method="mbkm-gold")
    new = others.merge(old[["dataset", "method", "trial"]])
    versions = pd.concat(
        {"today's": beside(new, theirs), old.version[0]: beside(old, theirs)}, names=["version"]
    )
    return {
        "pairs": pairs,
        "summary": summary(pairs, "method"),
        "versions": versions.droplevel("method"),
        "by_version": summary(versions, "version"),
    }
