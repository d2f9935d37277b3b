"""The matrix of one clustering, by a coding that is learnt once and then holds for any rows."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from clustune.core.layout import Layout, Role
from clustune.core.matrix import Matrix, as_floats, dense, is_sparse
from clustune.data.columns.categories import Categories, too_many
from clustune.data.columns.given_codes import GivenCodes, as_codes
from clustune.data.columns.kind import Kind, Quantity, Setup
from clustune.data.columns.prose import Prose
from clustune.data.columns.table import Column, Table, read_again
from clustune.data.matrices.gaps import Filler
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.errors import Caller, InputError, LeftOut, Note, Rank, Remark, worded


@dataclass(frozen=True)
class Coding:
    """The matrix has the quantities first, and then the other kinds."""

    quantities: list[Quantity]
    filler: Filler
    others: list[Kind]
    decimal: str
    missing_codes: GivenCodes = field(default_factory=dict)

    @property
    def kinds(self) -> list[Kind]:
        return [*self.quantities, *self.others]

    @cached_property
    def unused(self) -> set[str]:
        """The columns that were too empty to cluster on."""
        headings = np.delete(_headings(self.quantities), self.filler.used)
        return {name for kind in self.kinds for name in kind.names}.intersection(headings)

    @property
    def needed(self) -> list[str]:
        """The columns that later tables must have."""
        return [name for kind in self.kinds for name in kind.names if name not in self.unused]

    def read(self, sheet: Sheet, options: Options) -> Table:
        """Codes for missing values among the `options` hold beside those of the first table."""
        codes = dict(self.missing_codes)
        for pattern, more in as_codes(options.missing_codes).items():
            codes[pattern] = codes.get(pattern, []) + more
        optional = self.unused
        # What a column holds now is no matter, if it was too empty to be used.
        if optional:
            sheet = replace(sheet, cells=sheet.cells.drop(columns=list(optional), errors="ignore"))
        return read_again(
            sheet, self.kinds, optional, self.decimal, replace(options, missing_codes=codes)
        )

    def encode(self, table: Table) -> "Encoded":
        parts = [kind.encode(table.values_of(kind)) for kind in self.others]
        layout = self._layout([part.shape[1] for part in parts])
        if len(self.filler.used):
            parts.insert(0, self.filler(_numbers(self.quantities, table)))
        empty = np.all([kind.is_empty(table.values_of(kind)) for kind in self.kinds], axis=0)
        return Encoded(as_floats(_beside(parts)), layout, empty)

    def _layout(self, other_widths: list[int]) -> Layout:
        columns: list[tuple[Role, int]] = []
        for kind in self.quantities:
            width = len(kind.features)
            columns += [(Role.AXIS, width)] if kind.one_scale else [(Role.NUMBER, 1)] * width
        first_other = sum(width for _, width in columns)
        columns += zip((kind.role for kind in self.others), other_widths, strict=True)
        roles, widths = zip(*columns, strict=True)
        layout = Layout(np.repeat(np.arange(len(widths)), widths), np.repeat(roles, widths))
        layout = layout.take(np.append(self.filler.used, np.arange(first_other, sum(widths))))
        if (layout.roles == Role.TEXT).all() and isinstance(text := self.others[0], Prose):
            if not text.meaning_axes:
                return Layout.of_numbers(widths[-1], "embeddings" if text.encoder else "counts")
            are_words = np.arange(len(layout.roles)) >= text.meaning_axes
            return Layout(are_words.astype(int), layout.roles, "text")
        return replace(layout, kind="mixed table") if self.others else layout


@dataclass(frozen=True)
class Encoded:
    X: Matrix
    layout: Layout
    empty: np.ndarray  # whether each row has no value at all


def learn_coding(
    table: Table, sample: np.ndarray, encoder: str | None, notes: list[Note]
) -> Coding:
    """What is learnt comes from the rows in `sample`."""
    quantities = [column.kind for column in table.columns if isinstance(column.kind, Quantity)]
    filler = Filler.learn(_numbers(quantities, table), sample, _headings(quantities), notes)
    if constant := [name for column in table.columns for name in _constant(column)]:
        notes.append(Remark("the constant {} cannot tell rows apart", constant, rank=Rank.ROUTINE))
    others: list[Kind] = []
    for column in table.columns:
        if _holds_names(column):
            said = "left out {}, as most values occur only once"
            notes.append(LeftOut(said, column.kind.names))
        elif not isinstance(column.kind, Quantity):
            setup = Setup(encoder, alone=not (len(filler.used) or others))
            others += filter(None, [column.kind.learn(column.values[sample], setup, notes)])
    if not (len(filler.used) or others):
        left_out = [note for note in notes if isinstance(note, Remark) and note.rank < Rank.ROUTINE]
        reasons = "; ".join(worded(left_out, _NoOptions())) or "there are none"
        raise InputError(f"no column is left to cluster on: {reasons}")
    return Coding(quantities, filler, others, table.decimal, table.missing_codes)


class _NoOptions(Caller):
    def advise(self, setting: object) -> None:
        return None


def _constant(column: Column) -> list[str]:
    kind, values = column.kind, column.values
    if isinstance(kind, Categories):
        return kind.names if (values.codes == values.codes[0]).all() else []
    if not isinstance(kind, Quantity) or is_sparse(values):
        return []
    same = np.fmin.reduce(values, axis=0) == np.fmax.reduce(values, axis=0)
    return np.array(kind.headings, object)[same].tolist()


def _holds_names(column: Column) -> bool:
    if column.declared or not isinstance(column.kind, Categories):
        return False
    distinct, given = len(column.values.categories), (column.values.codes >= 0).sum()
    return too_many(distinct, len(column.values)) and 2 * distinct > given


def _headings(quantities: list[Quantity]) -> np.ndarray:
    return np.array([heading for kind in quantities for heading in kind.features], object)


def _numbers(quantities: list[Quantity], table: Table) -> Matrix:
    parts = [kind.encode(table.values_of(kind)) for kind in quantities]
    return _beside(parts or [np.empty((len(table), 0))])


def _beside(parts: list[Matrix]) -> Matrix:
    if len(parts) == 1:
        return parts[0]
    return np.hstack([dense(part, "a mixed table", "use fewer columns") for part in parts])
