"""Score what is said of a clustering: its rules, confidence, stability and novel rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sets import fitted
from sklearn.metrics import roc_auc_score, silhouette_samples

from clustune.clustering.assigning import assign
from clustune.clustering.fitting import Fit
from clustune.clustering.report.wording import firmness
from clustune.clustering.result import Result
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.errors import InputError
from clustune.picking.picker import Picker
from clustune.scoring.agreement import crosstab

Scores = Iterator[tuple[str, float]]
_MOST_ROWS = 1600  # of both halves
_FEWEST_ROWS = 10  # of a class that is left out, and of the rows on either side of an AUC
_FOUND_AGAIN = 0.5  # Jaccard's index; Hennig calls a cluster dissolved up to it


def rules(result: Result) -> Scores:
    described = result.describe()
    precision, recall = described.rule_precision, described.rule_recall
    yield "rule F1", (2 * precision * recall / (precision + recall)).fillna(0).mean()


def confidence(fit: Fit, classes: np.ndarray) -> Scores:
    """How well it tells the rows of each cluster's commonest class from the others."""
    result, rows = fit.result, fit.sample
    labels, classes = result.labels(result.current)[rows], classes[rows]
    typical = crosstab(labels, classes).argmax(axis=1)[labels] == classes
    if min(typical.sum(), (~typical).sum()) >= _FEWEST_ROWS and len(set(labels)) > 1:
        points = result.require_rows("scores").points(0, rows)
        yield "confidence AUC", roc_auc_score(typical, result.confidence(result.current, rows))
        yield "silhouette AUC", roc_auc_score(typical, silhouette_samples(points, labels))


def in_halves(X: Any, classes: np.ndarray, picker: Picker) -> Scores:
    random, by_place = np.random.default_rng(0), getattr(X, "iloc", X)
    rows = random.permutation(len(classes))[:_MOST_ROWS]
    left_out = random.choice(np.flatnonzero(np.bincount(classes[rows]) >= _FEWEST_ROWS))
    usual, novel = rows[classes[rows] != left_out], rows[classes[rows] == left_out]
    try:
        yield from _stability(by_place[rows[::2]], by_place[rows[1::2]], picker)
        flags = _assigned(by_place[usual[::2]], by_place[np.r_[novel, usual[1::2]]], picker).novel
    except InputError as error:  # A column of one half may hold a word that the other lacks.
        print(error)
        return
    yield "novel flagged", flags[: len(novel)].mean()
    yield "usual flagged", flags[len(novel) :].mean()


def _stability(first: Any, second: Any, picker: Picker) -> Scores:
    result = fitted(first, picker).result
    labels, again = result.labels(result.current), _assigned(second, first, picker).cluster
    shared = crosstab(labels + 1, again.to_numpy() + 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    found = (shared / np.maximum(either, 1))[1:].max(axis=1) > _FOUND_AGAIN
    stable = result.describe().stability.map(firmness).to_numpy() == "stable"
    yield from {"stable": stable.sum(), "found": found.sum()}.items()
    yield "stable and found", (stable & found).sum()


def _assigned(known: Any, new: Any, picker: Picker) -> Any:
    result = fitted(known, picker).result
    table = result.model.coding.read(as_sheet(new)[0], Options())
    return assign(result.model, dict.fromkeys(result.current.numbers, ""), table, 1).table
