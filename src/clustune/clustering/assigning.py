"""Place new rows, and say how far to trust that."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustune.clustering.clusters import NO_CLUSTER, Grouping
from clustune.clustering.model import Model, Placing
from clustune.clustering.shifts import column_shifts, far_out, other_units, share_shifts
from clustune.core.thread_limits import thread_limits
from clustune.data.columns.odd_cells import missing_notes
from clustune.data.columns.table import Table
from clustune.errors import STUDY, worded
from clustune.picking.confidence import belonging, confidence, strangeness

_MOST_SHIFTS = 8  # that are told, of each sort


@dataclass(frozen=True)
class Assignment:
    table: pd.DataFrame  # cluster, name, confidence and novel
    shifts: list[str]
    warnings: list[str]


def predict(model: Model, table: Table, threads: int) -> np.ndarray:
    return model.current.labels(Placing.of(model, table, threads).parts(model.clustering))


def place_familiar(model: Model, table: Table, threads: int) -> np.ndarray:
    """Novel rows get no cluster, or a new group would pass for the old one nearest to it."""
    placing = Placing.of(model, table, threads)
    _, novel = _far_and_novel(placing, table)
    return np.where(novel, NO_CLUSTER, model.current.labels(placing.parts(model.clustering)))


def reading_warnings(model: Model, table: Table) -> list[str]:
    """Of cells that could not be read, and of columns that seem to be in other units."""
    unread = missing_notes(odd for odd in table.odd if len(odd.unexplained))
    return _first(worded(unread, STUDY)) + _first(list(other_units(model.usual, table)))


def assign(model: Model, names: dict[int, str], table: Table, threads: int) -> Assignment:
    placing, grouping = Placing.of(model, table, threads), model.current
    labels = grouping.labels(placing.parts(model.clustering))
    far, novel = _far_and_novel(placing, table)
    found = pd.DataFrame({"cluster": labels, "name": named(labels, names)})
    found["confidence"] = np.where(far, 0, confidences(placing, grouping, labels))
    found["novel"] = novel

    old = np.bincount(grouping.homes, model.clustering.sizes)[grouping.numbers]
    weights = table.row_weights / table.row_weights.mean()
    new = np.bincount(labels + 1, weights, max(names) + 2)[1:][grouping.numbers]
    fitted, total = (model.search.rows, model.search.total) if model.search else (old.sum(),) * 2
    # Weighted shares do not compare with plain ones.
    comparable = (table.weights is not None) == bool(model.search and model.search.weight)
    shifts = _first(share_shifts(names, old * fitted / total, new)) if comparable else []
    shifts += _first(column_shifts(model.usual, table, fitted))
    return Assignment(found, shifts, reading_warnings(model, table))


def named(labels: np.ndarray, names: dict[int, str]) -> np.ndarray:
    """A row with no cluster has no name."""
    return np.array([names.get(number, "") for number in range(max(names) + 2)], object)[labels]


def confidences(placing: Placing, grouping: Grouping, labels: np.ndarray) -> np.ndarray:
    clustering = placing.model.clusterings[grouping.which]
    assigner, near = placing.model.assigners[clustering.assigner], placing.near(clustering.assigner)
    # Nobody doubts a row for being in one found cluster rather than another, once they are merged.
    pairs = np.column_stack([grouping.homes, clustering.homes])[clustering.parts]
    pieces, own = np.unique(pairs, axis=0, return_inverse=True)
    numbers, starts = np.unique(pieces[:, 0], return_index=True)
    with thread_limits(1):
        belongs = np.add.reduceat(belonging(assigner, own), starts, axis=1).clip(0, 1)
        sure = confidence(belongs, near, np.searchsorted(numbers, labels).clip(0, len(numbers) - 1))
        # A row far from all clusters is nearest to one of them all the same.
        sure /= np.maximum(strangeness([assigner], [near]), 1)
    sure[placing.rare_group >= 0] = 1
    return np.where(labels == NO_CLUSTER, 0, sure.clip(0, 1)).astype(float)


def _far_and_novel(placing: Placing, table: Table) -> tuple[np.ndarray, np.ndarray]:
    """The rows with a value far out; and those, with the rows that are like no exemplar."""
    usual_kind = (placing.rare_group < 0) & ~placing.encoded.empty
    far = far_out(placing.model.usual, table) & usual_kind
    return far, far | ((_strangeness(placing) > 1) & usual_kind)


def _strangeness(placing: Placing) -> np.ndarray:
    """In all views that have the same exemplars as the pick's."""
    assigners = placing.model.assigners
    places = [at for at, one in enumerate(assigners) if len(one.points) == len(assigners[0].points)]
    return strangeness([assigners[at] for at in places], [placing.near(at) for at in places])


def _first(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_SHIFTS
    return lines[:_MOST_SHIFTS] + [f"and so on, for {rest} more"] * (rest > 0)
