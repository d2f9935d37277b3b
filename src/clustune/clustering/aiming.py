"""Search for segments that differ in an outcome: the usual pool, in a view made for it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from clustune.clustering.model import Model
from clustune.clustering.outcomes import OutcomeSums
from clustune.clustering.request import Request
from clustune.clustering.sampling import Sample
from clustune.core.matrix import is_sparse
from clustune.core.weights import sums_by_group
from clustune.data.columns.categories import Categories
from clustune.data.columns.kind import Quantity
from clustune.data.columns.outcome import Outcome
from clustune.data.columns.table import Table
from clustune.errors import Note, Rank, Remark, Setting
from clustune.picking.contributions import MOST_ROWS, Contributions, contributions
from clustune.picking.pool import Pool
from clustune.picking.views import View, apply

_COST_OF_A_SEGMENT = 0.035  # in the share of the variance that one more must explain
_SHARPNESS = 150  # the log odds for all of that variance
_GIVES_AWAY = 0.85  # of the outcome's variance, that one column explains
_MOST_CHECKED = 500  # columns of one kind


@dataclass(frozen=True)
class Aim:
    rows: np.ndarray  # those that the representation learnt from
    found: Contributions

    def view_of(self, X: np.ndarray) -> View:
        operations = self.found.view.operations
        return View(apply(operations, X), operations)


def aim_at(table: Table, sample: Sample, order: np.ndarray, request: Request) -> Aim | None:
    """None if there is no outcome, or the columns say nothing of it."""
    if not table.outcome:
        return None
    rows, encoded = (
        _known(table, table.outcome, order[~sample.encoded.empty[order]]),
        sample.encoded,
    )
    y, weights = table.outcome.values[rows], table.row_weights[rows]
    seed, threads = request.seed, request.threads
    found = contributions(encoded.X[rows], encoded.layout.sources, y, weights, seed, threads)
    return Aim(rows, found) if found else None


def segment_scores(pool: Pool) -> np.ndarray:
    """In place of the picker's: how much of the representation's variance each one explains."""
    (view,) = pool.views.values()
    centred = view.points - view.points.mean(axis=0)
    scores = []
    for labels in pool.labels:
        sums = np.column_stack([np.bincount(labels, axis) for axis in centred.T])
        explained = ((sums**2).sum(axis=1) / np.bincount(labels)).sum() / (centred**2).sum()
        scores.append(explained - _COST_OF_A_SEGMENT * labels.max())
    return _SHARPNESS * np.array(scores)


def outcome_sums(table: Table, aim: Aim | None, model: Model, parts: np.ndarray) -> OutcomeSums:
    """A row that shaped the segments counts where a model that did not see it would place it."""
    assert table.outcome
    parts, sums = parts.copy(), []
    near = aim and replace(model.assigners[0], operations=()).near(aim.found.held_out)
    for own, one in zip(parts, model.clusterings, strict=True):
        if aim and near:
            own[aim.rows] = model.assigners[0].place(
                near, one.parts, one.homes, model.request.noise
            )
        sums.append(sums_by_group(table.outcome.values, own, table.row_weights, len(one.homes)))
    return OutcomeSums(table.outcome.name, table.outcome.classes, bool(aim), sums)


def outcome_notes(table: Table, aim: Aim | None, order: np.ndarray) -> list[Note]:
    """Name the columns that all but are the outcome, as a date of cancelling is for churn."""
    if not table.outcome:
        return []
    if not aim:
        said = f"nothing was found for {table.outcome.name!r}: no column clearly predicts it"
        return [Remark(f"{said}, so these are the usual clusters", rank=Rank.CHANGES)]
    rows, names = _known(table, table.outcome, order), []
    y = table.outcome.values[rows]
    y = y if table.outcome.classes else pd.DataFrame(y).rank().to_numpy()
    for kind, values in ((column.kind, column.values[rows]) for column in table.columns):
        if isinstance(kind, Categories):
            names += [kind.name] * (_explained(y, values.codes) > _GIVES_AWAY)
        elif isinstance(kind, Quantity) and not is_sparse(values):
            for name, own in zip(kind.headings[:_MOST_CHECKED], values.T, strict=False):
                own = pd.Series(own).rank().fillna(0).to_numpy()[:, None]  # A gap may tell too.
                tree = DecisionTreeRegressor(max_leaf_nodes=8, random_state=0).fit(own, y)
                names += [name] * (_explained(y, tree.apply(own)) > _GIVES_AWAY)
    said = f"{{}} gives {table.outcome.name!r} away by itself"
    remedy = Setting("drop", ["COLUMN"], "if it is known only afterwards")
    return [Remark(said, names, (remedy,), Rank.CHANGES)] if names else []


def _known(table: Table, outcome: Outcome, order: np.ndarray) -> np.ndarray:
    order = pd.unique(order)
    return order[(outcome.known & (table.row_weights > 0))[order]][:MOST_ROWS]


def _explained(y: np.ndarray, groups: np.ndarray) -> float:
    """Adjusted R², so that a column of many levels explains nothing by that alone."""
    left = y - pd.DataFrame(y).groupby(groups).transform("mean").to_numpy()
    free = len(y) - len(np.unique(groups))
    if 2 * free <= len(y):
        return 0.0
    return float(1 - (left**2).sum() / free / y.var(axis=0, ddof=1).sum())
