"""Choose the rows to search. Copies, empty rows and far rows must not make or hide clusters."""

from dataclasses import dataclass, replace

import numpy as np

from clustune.clustering.request import Request
from clustune.clustering.row_order import are_repeats
from clustune.core.weights import drawn_by_weight
from clustune.data.columns.table import Table
from clustune.data.matrices.coding import Coding, Encoded, learn_coding
from clustune.data.sheet import row_list
from clustune.errors import Note, Rank, Remark
from clustune.picking.far_rows import rare_groups, wild_rows
from clustune.picking.pool import MOST_ROWS
from clustune.picking.rare_groups import NO_GROUPS, RareGroups
from clustune.picking.repeats import without_copies

_MOST_LABELLED = 1000  # that are added to the sample
_FEW_ROWS = 100  # to search
_MANY_COPIES = 0.25  # of the rows; they have then misled the coding too
_LEAST_COUNTED_SHARE = 0.01  # A rarer group takes no place among a wanted number of clusters.


@dataclass(frozen=True)
class Sample:
    coding: Coding
    encoded: Encoded  # all rows
    ordinary: np.ndarray  # the rows that could be searched, in random order
    rows: np.ndarray  # those that are
    rare: RareGroups
    notes: list[Note]


def draw_sample(table: Table, order: np.ndarray, classes: np.ndarray, request: Request) -> Sample:
    """`order` is as `shuffled` gives it."""
    sample = _encoded(table, order, classes, request)
    filled = order[~sample.encoded.empty[order]]
    measured = distinct = filled[table.row_weights[filled] > 0]
    is_weighted = not are_repeats(table) and len(np.unique(table.row_weights[measured])) > 1
    if not is_weighted:
        distinct = without_copies(sample.encoded.X, sample.encoded.layout, measured)
    if 0 < len(distinct) < (1 - _MANY_COPIES) * len(order):
        sample = _encoded(table, distinct, classes, request)
    X, notes = sample.encoded.X, sample.notes

    wild = np.zeros(len(table), bool)
    wild[distinct] = wild_rows(X[distinct])
    rare = rare_groups(X, sample.encoded.layout, distinct, wild[distinct], request.threads)
    group = rare(X)
    wild &= group < 0
    kept = _groups_to_keep(table, group, len(rare), classes, request)
    aside = wild | np.isin(group, kept) | sample.encoded.empty
    ordinary = distinct[~aside[distinct]]

    if empty := len(order) - len(filled):
        notes.append(f"{empty:,} row(s) have no value at all, and get the cluster -1")
    if copies := len(measured) - len(distinct):
        said = f"searched without {copies:,} row(s) that repeat others"
        notes.append(Remark(said, rank=Rank.ROUTINE))
    if wild.any():
        cited = row_list(table.rows[wild].tolist(), most=5)
        notes.append(f"searched without {wild.sum():,} row(s) far from all others: {cited}")
    if len(kept):
        notes.append(f"found {len(kept)} rare group(s) among all rows, far from the others")
    drawn = _by_weight(ordinary, table.row_weights, request.seed) if is_weighted else ordinary
    rows = _with_labelled(drawn, order[~aside[order]], classes)
    return replace(sample, ordinary=ordinary, rows=rows, rare=rare.take(kept))


def _by_weight(rows: np.ndarray, weights: np.ndarray, seed: int) -> np.ndarray:
    """So few that most come once at most: a row that came many times would pass for a cluster."""
    total = weights[rows].sum()
    count = round(
        np.clip(total / np.quantile(weights[rows], 0.9), min(total, _FEW_ROWS), MOST_ROWS)
    )
    return np.random.default_rng(seed).permutation(drawn_by_weight(rows, weights, count))


def _encoded(table: Table, order: np.ndarray, classes: np.ndarray, request: Request) -> Sample:
    notes, rows = list(table.notes), _with_labelled(order, order, classes)
    coding = learn_coding(table, rows, request.encoder, notes)
    return Sample(coding, coding.encode(table), order, rows, NO_GROUPS, notes)


def _with_labelled(order: np.ndarray, others: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The first rows. Labelling those changes nothing, and labelled `others` join them."""
    first = order[:MOST_ROWS]
    room = max(_MOST_LABELLED - (classes[first] >= 0).sum(), 0)
    labelled = others[classes[others] >= 0]
    return np.concatenate([first, labelled[~np.isin(labelled, first)][:room]])


def _groups_to_keep(
    table: Table, group: np.ndarray, count: int, classes: np.ndarray, request: Request
) -> np.ndarray:
    """The others are searched like any rows: those with labels, and those with no room."""
    if table.outcome:  # Its segments come from the outcome alone.
        return np.empty(0, int)
    weights = table.row_weights
    sizes = np.bincount(group[group >= 0], weights[group >= 0], count)
    kept = np.setdiff1d(np.flatnonzero(sizes), group[classes >= 0])
    kept = kept[sizes[kept] >= request.least_rows(weights.sum())]
    if request.wanted:
        kept = kept[sizes[kept] >= _LEAST_COUNTED_SHARE * weights.sum()][: request.wanted[1] - 1]
    return kept
