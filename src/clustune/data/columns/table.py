"""A table: columns with their kinds, and their values in the user's own terms."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd

from clustune.core.matrix import is_sparse
from clustune.data.columns.categories import Categories
from clustune.data.columns.cells import Source
from clustune.data.columns.dates import ORDERS, Dates
from clustune.data.columns.given_codes import (
    GivenCodes,
    as_codes,
    check_patterns,
    may_be_guessed,
    without_given_codes,
)
from clustune.data.columns.kind import Kind, Quantity, Values
from clustune.data.columns.labels import split_labels
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.odd_cells import (
    OddCells,
    misfit_note,
    missing_notes,
    odd_cells,
    refuse_other_kind,
)
from clustune.data.columns.outcome import Outcome
from clustune.data.columns.prose import Prose
from clustune.data.columns.recognition import (
    Purpose,
    declared_kinds,
    join_neighbours,
    recognise,
    with_places,
    with_settled_dates,
)
from clustune.data.columns.selection import select
from clustune.data.columns.spelling import spelling_notes
from clustune.data.columns.survey_codes import survey_codes
from clustune.data.columns.vectors import Vectors
from clustune.data.notation import is_number, thousands_notes
from clustune.data.options import Options, find
from clustune.data.sheet import Sheet
from clustune.errors import Note, Rank, Remark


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
    id_columns: Sequence[str] = ()
    inputs: Sequence[str] = ()  # all the sheet's columns but the label
    notes: Sequence[Note] = ()
    missing_codes: GivenCodes = field(default_factory=dict)  # those that its user gave
    odd: Sequence[OddCells] = ()  # cells that hold something, and were taken for missing
    misfits: Sequence[OddCells] = ()  # cells that were too many for that, and made categories
    weights: np.ndarray | None = None
    outcome: Outcome | None = None

    @property
    def row_weights(self) -> np.ndarray:
        return np.ones(len(self), int) if self.weights is None else self.weights

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: np.ndarray) -> "Table":
        columns = [replace(column, values=column.values[rows]) for column in self.columns]
        classes = None if self.classes is None else self.classes[rows]
        weights = None if self.weights is None else self.weights[rows]
        outcome = self.outcome and replace(self.outcome, values=self.outcome.values[rows])
        some = replace(self, columns=columns, classes=classes, weights=weights, outcome=outcome)
        return replace(some, rows=self.rows[rows], places=self.places[rows])

    def values_of(self, kind: Kind) -> Values:
        return next(column.values for column in self.columns if column.kind.names == kind.names)


def to_table(sheet: Sheet, options: Options, purpose: Purpose = Purpose.CLUSTERING) -> Table:
    """Choose the columns, tell their kinds, and read them."""
    unlabelled, classes = split_labels(sheet, options)
    sheet, id_columns = select(unlabelled, options)
    codes = as_codes(options.missing_codes)
    check_patterns(codes, [*unlabelled.cells, *unlabelled.names])
    source, notes = Source(without_given_codes(sheet, codes)), list(sheet.notes)
    everything = [*unlabelled.cells, *sheet.cells] if sheet.block else unlabelled.names
    categories = [find(name, everything) for name in options.categories]
    declared = declared_kinds(source, categories, [find(name, everything) for name in options.text])
    unknown = [name for name in sheet.cells if name not in declared]
    decimal = source.settle_decimals(unknown, options.decimal, sheet.notation.decimal)

    recognised = {name: recognise(source[name], purpose) for name in unknown}
    kinds = [declared.get(name) or recognised[name][0] for name in sheet.cells]
    kinds = join_neighbours(_in_context(kinds, source, options, purpose, notes))
    if sheet.block and sheet.block.names:
        kinds.insert(0, Numbers(sheet.block.names))
    columns = [Column(kind, kind.read(source), kind.names[0] in declared) for kind in kinds]
    if purpose is not Purpose.BENCHMARK:
        columns = _without_guessed_codes(columns, codes)

    misfits = [odd for _, odd in recognised.values() if odd]
    odd = [one for column in columns for one in odd_cells(column.kind, column.values, source)]
    notes += [*missing_notes(odd), *map(misfit_note, misfits)]
    notes += [note for column in columns for note in _reading_notes(column, source, purpose)]
    return Table(
        columns,
        sheet.cells.index,
        sheet.places,
        decimal,
        classes,
        id_columns,
        unlabelled.names,
        notes,
        codes,
        odd,
        misfits,
    )


def _in_context(
    kinds: list[Kind], source: Source, options: Options, purpose: Purpose, notes: list[Note]
) -> list[Kind]:
    """What a column's kind takes from the other columns."""
    kinds = with_settled_dates(kinds, source, options.dates)
    for place, kind in enumerate(kinds):
        if isinstance(kind, Categories) and purpose is not Purpose.BENCHMARK:
            kinds[place] = kind = kind.with_na(source, notes)
            if purpose is Purpose.CLUSTERING:
                kinds[place] = kind.whatever_the_case(source[kind.name], notes)
    return with_places(kinds, source) if purpose is Purpose.CLUSTERING else kinds


def _without_guessed_codes(columns: list[Column], given: GivenCodes) -> list[Column]:
    """All columns of numbers are seen together, as a survey has the same codes throughout.

    Nobody writes a code with a currency or a per cent sign.
    """
    numbers = {
        place: column
        for place, column in enumerate(columns)
        if isinstance(column.kind, Numbers) and not is_sparse(column.values)
    }
    codes = survey_codes(
        {
            name: values
            for column in numbers.values()
            for name, values in zip(column.kind.names, column.values.T, strict=True)
        }
    )
    columns = list(columns)
    for place, column in numbers.items():
        kind = column.kind
        assert isinstance(kind, Numbers)
        guessed = may_be_guessed(given, kind.names) & [n not in kind.signs for n in kind.names]
        own = {name: codes[name] for name in compress(kind.names, guessed) if name in codes}
        columns[place] = Column(*kind.with_codes(column.values, own, guessed))
    return columns


def _reading_notes(column: Column, source: Source, purpose: Purpose) -> Iterator[Note]:
    """Prose has its own note once it is learnt, and a study says how it encodes categories."""
    kind = column.kind
    is_told = type(kind) is Prose or (
        type(kind) is Categories and purpose is not Purpose.CLUSTERING
    )
    if isinstance(kind, Numbers):
        for cells in (source[name] for name in kind.names if name in source.sheet.cells):
            if cells.numbers is None and cells.is_text and not cells.decimal_given:
                yield from thousands_notes(cells.text, cells.decimal)
    elif not is_told:
        yield Remark(f"read {{}} as {kind.description}", kind.names, rank=Rank.ROUTINE)
    if isinstance(kind, Categories) and not source.sheet.declared:
        yield from spelling_notes(kind.name, column.values.dropna().unique())
    if type(kind) is Categories and not column.declared:
        distinct = source[kind.name].distinct
        if len(numbers := distinct[is_number(distinct)]):
            among = f"has numbers, such as {numbers.min()!r}, among its words"
            said = f"column {kind.name!r} {among}; all count as categories"
            yield Remark(said, rank=Rank.ROUTINE)


def read_again(
    sheet: Sheet, kinds: list[Kind], optional: Collection[str], usual: str, options: Options
) -> Table:
    """A later sheet, whose columns get the kinds of the first. `usual` was that one's mark."""
    wanted = [name for kind in kinds for name in kind.names]
    codes = as_codes(options.missing_codes)
    source = Source(_with_vectors_spread(without_given_codes(sheet, codes), set(wanted)))
    source.require(name for name in wanted if name not in optional)
    # Where its format and the first table disagree, only its own numbers can settle the mark.
    agreed = sheet.notation.decimal in (None, usual)
    numeric = [name for kind in kinds if isinstance(kind, Quantity) for name in kind.names]
    decimal = source.settle_decimals(
        [] if sheet.block else numeric, options.decimal, usual if agreed else None
    )
    order = ORDERS.get(options.dates or "")
    kinds = [k.in_later(source[k.name], order) if isinstance(k, Dates) else k for k in kinds]
    columns = [Column(kind, kind.read(source)) for kind in kinds]
    odd = [one for column in columns for one in odd_cells(column.kind, column.values, source)]
    for one in odd:
        refuse_other_kind(one, source[one.name])
    return Table(columns, sheet.cells.index, sheet.places, decimal, missing_codes=codes, odd=odd)


def _with_vectors_spread(sheet: Sheet, wanted: set[str]) -> Sheet:
    """Columns that were clustered as v.0, v.1, ... may now come as lists in a column v."""
    source = Source(sheet)
    for name in sheet.cells.columns.tolist():
        if f"{name}.0" in wanted and (kind := Vectors.recognise(source[name])):
            numbers = pd.DataFrame(kind.read(source), sheet.cells.index, kind.headings)
            sheet = replace(sheet, cells=sheet.cells.join(numbers))
    return sheet
