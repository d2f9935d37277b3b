"""A table: columns with their kinds, and their values in the user's own terms."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clustune.data.columns.categories import Categories
from clustune.data.columns.cells import Source
from clustune.data.columns.kind import Kind, Quantity, Values
from clustune.data.columns.labels import split_labels
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.recognition import (
    Purpose,
    declared_kinds,
    join_neighbours,
    recognise,
    with_places,
)
from clustune.data.columns.selection import select
from clustune.data.columns.spelling import spelling_notes
from clustune.data.columns.vectors import Vectors
from clustune.data.options import Options, find
from clustune.data.sheet import Sheet
from clustune.errors import Note


@dataclass(frozen=True)
class Column:
    kind: Kind
    values: Values
    declared: bool = False  # whether its kind was given, not guessed


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: pd.Index  # the numbers that messages cite
    places: np.ndarray  # each row's place in its file's table, from 1
    decimal: str
    classes: np.ndarray | None = None  # empty where unknown
    id_column: str | None = None
    inputs: Sequence[str] = ()  # all the sheet's columns but the label
    notes: Sequence[Note] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: np.ndarray) -> "Table":
        columns = [replace(column, values=column.values[rows]) for column in self.columns]
        classes = None if self.classes is None else self.classes[rows]
        some = replace(self, columns=columns, classes=classes)
        return replace(some, rows=self.rows[rows], places=self.places[rows])

    def values_of(self, kind: Kind) -> Values:
        return next(column.values for column in self.columns if column.kind.names == kind.names)


def to_table(sheet: Sheet, options: Options, purpose: Purpose = Purpose.CLUSTERING) -> Table:
    """Choose the columns, tell their kinds, and read them."""
    unlabelled, classes = split_labels(sheet, options)
    sheet, id_column = select(unlabelled, options)
    source, notes = Source(sheet), list(sheet.notes)
    everything = [*unlabelled.cells, *sheet.cells] if sheet.block else unlabelled.names
    categories = [find(name, everything) for name in options.categories]
    declared = declared_kinds(source, categories, [find(name, everything) for name in options.text])
    unknown = [name for name in sheet.cells if name not in declared]
    decimal = source.settle_decimals(unknown, options.decimal, sheet.notation.decimal)
    kinds = [declared.get(name) or recognise(source[name], purpose, notes) for name in sheet.cells]
    if purpose is Purpose.CLUSTERING:
        kinds = with_places(kinds, source, notes)
        for place, kind in enumerate(kinds):
            if isinstance(kind, Categories):
                kinds[place] = kind.whatever_the_case(source[kind.name], notes)
    kinds = join_neighbours(kinds)
    if sheet.block and sheet.block.names:
        kinds.insert(0, Numbers(sheet.block.names))
    columns = [Column(kind, kind.read(source), kind.names[0] in declared) for kind in kinds]
    for place, column in enumerate(columns):
        if isinstance(column.kind, Numbers) and purpose is not Purpose.BENCHMARK:
            columns[place] = Column(*column.kind.with_missing_codes(column.values, notes))
        if isinstance(column.kind, Categories) and not sheet.declared:
            notes += spelling_notes(column.kind.name, column.values.dropna().unique())
    rows = sheet.cells.index
    return Table(columns, rows, sheet.places, decimal, classes, id_column, unlabelled.names, notes)


def read_again(
    sheet: Sheet, kinds: list[Kind], optional: Collection[str], usual: str, decimal: str | None
) -> Table:
    """A later sheet, whose columns get the kinds of the first. `usual` was that one's mark."""
    wanted = [name for kind in kinds for name in kind.names]
    source = Source(_with_vectors_spread(sheet, set(wanted)))
    source.require(name for name in wanted if name not in optional)
    # Where its format and the first table disagree, only its own numbers can settle the mark.
    agreed = sheet.notation.decimal in (None, usual)
    numeric = [name for kind in kinds if isinstance(kind, Quantity) for name in kind.names]
    decimal = source.settle_decimals(
        [] if sheet.block else numeric, decimal, usual if agreed else None
    )
    columns = [Column(kind, kind.read(source)) for kind in kinds]
    return Table(columns, sheet.cells.index, sheet.places, decimal)


def _with_vectors_spread(sheet: Sheet, wanted: set[str]) -> Sheet:
    """Columns that were clustered as v.0, v.1, ... may now come as lists in a column v."""
    source = Source(sheet)
    for name in sheet.cells:
        if f"{name}.0" in wanted and (kind := Vectors.recognise(source[name], [])):
            numbers = pd.DataFrame(kind.read(source), sheet.cells.index, kind.headings)
            sheet = replace(sheet, cells=sheet.cells.join(numbers))
    return sheet
