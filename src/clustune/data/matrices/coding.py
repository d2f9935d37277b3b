"""The matrix of one clustering, by a coding that is learnt once and then holds for any rows."""

from dataclasses import dataclass

import numpy as np

from clustune.core.matrix import Matrix, as_floats, dense
from clustune.data.columns.categories import Categories, too_many
from clustune.data.columns.kind import Kind, Quantity, Setup
from clustune.data.columns.prose import Prose
from clustune.data.columns.table import Column, Table, read_again
from clustune.data.matrices.gaps import Filler
from clustune.data.sheet import Sheet
from clustune.errors import Caller, InputError, Note, Remark, worded


@dataclass(frozen=True)
class Coding:
    """The matrix has the quantities first, and then the other kinds."""

    quantities: list[Quantity]
    filler: Filler
    others: list[Kind]
    decimal: str

    @property
    def kinds(self) -> list[Kind]:
        return [*self.quantities, *self.others]

    @property
    def needed(self) -> list[str]:
        """The columns that later tables must have."""
        unused = set(np.delete(_headings(self.quantities), self.filler.used))
        return [name for kind in self.kinds for name in kind.names if name not in unused]

    def read(self, sheet: Sheet, decimal: str | None) -> Table:
        optional = {name for kind in self.kinds for name in kind.names} - set(self.needed)
        return read_again(sheet, self.kinds, optional, self.decimal, decimal)

    def encode(self, table: Table) -> "Encoded":
        parts = [kind.encode(table.values_of(kind)) for kind in self.others]
        widths = [1] * len(self.filler.used) + [part.shape[1] for part in parts]
        if len(self.filler.used):
            parts.insert(0, self.filler(_numbers(self.quantities, table)))
        X = as_floats(_beside(parts))
        if not self.others:
            return Encoded(X)
        if len(parts) == 1 and isinstance(text := self.others[0], Prose):
            return Encoded(X, "embeddings" if text.encoder else "counts")
        return Encoded(X, "mixed table", np.repeat(np.arange(len(widths)), widths))


@dataclass(frozen=True)
class Encoded:
    X: Matrix
    kind: str | None = None  # of data, where the values need not tell
    sources: np.ndarray | None = None  # in a mixed table, the column behind each of the matrix's


def learn_coding(
    table: Table, sample: np.ndarray, encoder: str | None, notes: list[Note]
) -> Coding:
    """What is learnt comes from the rows in `sample`."""
    quantities = [column.kind for column in table.columns if isinstance(column.kind, Quantity)]
    filler = Filler.learn(_numbers(quantities, table), sample, _headings(quantities), notes)
    others: list[Kind] = []
    for column in table.columns:
        if _holds_names(column):
            said = "left out {}, as most of the values there occur only once"
            notes.append(Remark(said, column.kind.names))
        elif not isinstance(column.kind, Quantity):
            setup = Setup(encoder, alone=not (len(filler.used) or others))
            others += filter(None, [column.kind.learn(column.values[sample], setup, notes)])
    if not (len(filler.used) or others):
        reasons = "; ".join(worded(notes, _NoOptions())) or "there are none"
        raise InputError(f"no column is left to cluster on: {reasons}")
    return Coding(quantities, filler, others, table.decimal)


class _NoOptions(Caller):
    def advise(self, setting: object) -> None:
        return None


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
