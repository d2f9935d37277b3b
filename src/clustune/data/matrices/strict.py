"""A study's matrix. Scores are compared on it, so nothing is filled in or reduced unasked."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clustune.core.dataset import Dataset, with_labelings
from clustune.core.matrix import Matrix, dense, is_sparse, places_where
from clustune.core.size import check_size
from clustune.data.columns.categories import Categories, too_many
from clustune.data.columns.codes import Codes
from clustune.data.columns.kind import Quantity
from clustune.data.columns.labels import split_labels
from clustune.data.columns.odd_cells import OddCells, missing_notes
from clustune.data.columns.recognition import Purpose
from clustune.data.columns.table import Column, Table, to_table
from clustune.data.matrices.classes import with_usable_classes
from clustune.data.notation import as_text, joined
from clustune.data.options import Options, find, folded
from clustune.data.reading import read_file, read_sheet
from clustune.data.sheet import Sheet
from clustune.errors import STUDY, Caller, InputError, LeftOut, Note, Setting, listed, worded

Levels = dict[int, pd.Index]  # the categories of each column of a matrix that holds their codes


def load(path: Path, options: Options, caller: Caller = STUDY) -> Dataset:
    """A file's matrix; or, if it has `text` to embed, its texts."""
    sheet, options = read_sheet(path, options)
    return _to_texts(sheet, options, caller) if options.text else to_dataset(sheet, options, caller)


def load_entry(path: Path, entry: dict[str, Any]) -> Dataset:
    """As a study's entry says. A row that one of several labelings lacks is its noise."""
    if not isinstance(labels := entry["label"], list):
        return with_usable_classes(load(path, Options.of(entry)), labels)
    columns = [] if entry["labels"] else read_file(path, Options.of(entry | {"label": None})).names
    beside = [label for label in labels if folded(label) in map(folded, columns)]

    def under(label: str) -> Dataset:
        drop = [*entry["drop"], *(other for other in beside if other != label)]
        return load_entry(path, entry | {"label": label, "drop": drop, "partial_labels": True})

    data = with_labelings([*map(under, labels)])
    # The other labelings were dropped only to read the first.
    notes = (note for note in data.notes if note != f"dropped {listed(beside[1:], 6)}")
    return replace(data, notes=tuple(notes))


def to_dataset(sheet: Sheet, options: Options, caller: Caller = STUDY) -> Dataset:
    table = to_table(sheet, options, Purpose.BENCHMARK if sheet.declared else Purpose.STUDY)
    _refuse_odd_cells(table, options.missing)
    notes = list(table.notes)
    columns = _without_rare_codes(table.columns, notes)
    _check_enough(len(table), len(columns))
    X, names, levels = _side_by_side(columns)
    gaps = np.bincount(places_where(np.isnan, X)[1], minlength=len(names))
    if (empty := gaps == len(table)).any():
        notes.append(f"left out the empty {listed(names[empty])}")
        kept = np.flatnonzero(~empty)
        levels = {new: levels[old] for new, old in enumerate(kept.tolist()) if old in levels}
        X, names = X[:, kept], names[kept]
    X, complete = _settle_gaps(X, names, levels, table, options.missing, notes)
    _check_enough(*X.shape)
    if levels:
        as_codes = options.categorical == "codes"
        way = "integer codes" if as_codes else "one-hot columns"
        notes.append(f"encoded {listed(names[list(levels)])} as {way}")
        X = X if as_codes else _one_hot(X, levels)
    X = X if is_sparse(X) else np.ascontiguousarray(X)
    classes = None if table.classes is None else table.classes[complete]
    return Dataset(X, classes, tuple(worded(notes, caller)), table.places[complete])


def _to_texts(sheet: Sheet, options: Options, caller: Caller) -> Dataset:
    """`X` holds each row's text columns, joined by a space."""
    sheet, classes = split_labels(sheet, options)
    names = [find(name, sheet.cells) for name in options.text]
    texts, notes = joined(as_text(sheet.cells[name]) for name in names), list(sheet.notes)
    if not (written := texts != "").all():
        if options.missing != "drop":
            where = f"column {' + '.join(names)!r}, row {sheet.cells.index[~written][0]}"
            cause = f"{where}: the value is missing ({(~written).sum()} in all)"
            raise InputError(cause, Setting("missing", "drop"))
        notes.append(f"dropped {(~written).sum()} rows with missing values")
    notes.append(f"embedded {listed(names)}")
    if unused := list(sheet.cells.columns.drop(names)):
        notes.append(f"left out {listed(unused)}")
    classes = None if classes is None else classes[written]
    return Dataset(texts[written], classes, tuple(worded(notes, caller)), sheet.places[written])


def _refuse_odd_cells(table: Table, policy: str) -> None:
    """A study takes even a few for missing only if it was told what to do with missing values."""

    def ways(odd: OddCells) -> list[Setting]:
        return [Setting(key, [odd.name]) for key in ("drop", "categories")]

    for odd in table.misfits:
        raise odd.refusal(*ways(odd))
    for odd in table.odd if policy == "refuse" else []:
        if len(odd.unreadable):
            raise odd.refusal(*ways(odd), Setting("missing", "impute", "to fill it in"))


def _check_enough(rows: int, width: int) -> None:
    if rows < 3 or not width:
        raise InputError(f"{rows} rows and {width} features are left; 3 and 1 are the least")


def _without_rare_codes(columns: list[Column], notes: list[Note]) -> list[Column]:
    kept = []
    for column in columns:
        kind, values = column.kind, column.values
        if isinstance(kind, Codes) and too_many(len(values.categories), len(values)):
            remedy = Setting("categories", ["COLUMN"], "to keep one")
            notes.append(LeftOut("left out {}, with too many codes", kind.names, (remedy,)))
        else:
            kept.append(column)
    return kept


def _side_by_side(columns: list[Column]) -> tuple[Matrix, np.ndarray, Levels]:
    """Numbers as they are, and categories as codes; and the name of each."""
    parts, names, levels = [], [], {}
    for column in columns:
        kind, values = column.kind, column.values
        if isinstance(kind, Quantity):
            parts.append(values)
            names += kind.headings
            continue
        _refuse_free_text(column)
        levels[len(names)] = values.categories
        parts.append(np.where(values.codes < 0, np.nan, values.codes)[:, None])
        names.append(kind.name)
    X = parts[0] if len(parts) == 1 else np.hstack([dense(part, "a category") for part in parts])
    return X, np.array(names, object), levels


def _refuse_free_text(column: Column) -> None:
    name, distinct = column.kind.names[0], pd.Series(column.values).dropna().unique()
    if isinstance(column.kind, Categories) and (
        column.declared or not too_many(len(distinct), len(column.values))
    ):
        return
    cause = f"column {name!r} has {len(distinct):,} different values, such as {distinct[0][:40]!r}"
    raise InputError(cause, *(Setting(key, [name]) for key in ("drop", "text", "categories")))


def _settle_gaps(
    X: Matrix, names: np.ndarray, levels: Levels, table: Table, policy: str, notes: list[Note]
) -> tuple[Matrix, np.ndarray]:
    """The matrix without gaps, and the rows that it still has."""
    everything = np.arange(len(table))
    rows, columns = places_where(np.isnan, X)
    if not len(rows):
        return X, everything
    if policy == "drop":
        complete = np.setdiff1d(everything, rows)
        notes.append(f"dropped {len(table) - len(complete)} rows with missing values")
        return X[complete], complete
    if policy != "impute":
        where = f"column {names[columns[0]]!r}, row {table.rows[rows[0]]}"
        cause = f"{where}: the value is missing ({len(rows)} in all)"
        ways = [Setting("missing", "impute"), Setting("missing", "drop")]
        if table.odd:  # The file seems to have no gap.
            taken = [replace(note, remedies=()) for note in missing_notes(table.odd)[:3]]
            cause = "; ".join([cause, *worded(taken, STUDY)])
            ways.append(Setting("missing_codes", {table.odd[0].name: []}, "if those are values"))
        raise InputError(cause, *ways)
    fills = np.zeros(len(names))
    by_column = X.tocsc() if is_sparse(X) else X
    for place in np.unique(columns):
        column = dense(by_column[:, [place]], "imputing")
        known = column[~np.isnan(column)]
        commonest = place in levels
        fills[place] = np.bincount(known.astype(int)).argmax() if commonest else np.median(known)
    X = X.copy()
    X[rows, columns] = fills[columns]
    notes.append(f"imputed {len(rows)} values with their column's median or commonest category")
    return X, everything


def _one_hot(X: np.ndarray, levels: Levels) -> np.ndarray:
    """A column for each category that occurs, in the order of their names."""
    present = {place: np.unique(X[:, place]).astype(int) for place in levels}
    check_size(len(X), X.shape[1] + sum(map(len, present.values())))
    parts = np.hsplit(X, X.shape[1])
    for place, codes in present.items():
        parts[place] = parts[place] == codes[levels[place][codes].astype(str).argsort()]
    return np.hstack(parts, dtype=float)
