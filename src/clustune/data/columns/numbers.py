"""Plain numbers, and true or false as 1 or 0."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clustune.core.matrix import Matrix, as_floats, is_sparse, places_where
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Kind, Quantity
from clustune.data.columns.missing_codes import find_limits, without_codes
from clustune.data.notation import is_number, refusal, thousands_notes, to_numbers
from clustune.errors import InputError, Note, Setting

_TRUTH = {"true": "1", "false": "0"}


@dataclass(frozen=True)
class Numbers(Quantity):
    limits: np.ndarray | None = None  # past which a code such as -999 is a missing value

    @classmethod
    def recognise(cls, cells: Cells, notes: list[Note]) -> "Numbers | None":
        if cells.stored.dtype.kind == "c":
            cause = f"column {cells.name!r} holds complex numbers"
            raise InputError(cause, "split it", Setting("drop", [cells.name]))
        if not cells.is_text:
            return cls([cells.name]) if cells.stored.dtype.kind in "biufm" else None
        if cells.decimal == "." and cells.is_plain:  # the usual case, and much quicker to test
            return cls([cells.name])
        if is_number(cells.distinct, cells.decimal).all():
            _refuse_mixed_signs(cells)
            notes += [] if cells.decimal_given else thousands_notes(cells.distinct, cells.decimal)
            return cls([cells.name])
        return cls([cells.name]) if cells.distinct.str.lower().isin(_TRUTH).all() else None

    @classmethod
    def joined(cls, neighbours: list["Numbers"]) -> list[Kind]:
        return [cls([name for kind in neighbours for name in kind.names])]

    def read(self, source: Source) -> Matrix:
        if (X := source.matrix(self.names)) is None:
            X = np.column_stack([read_numbers(source[name]) for name in self.names])
        rows, columns = places_where(np.isinf, X)
        if len(rows):
            where = f"column {self.names[columns[0]]!r}, row {source.sheet.cells.index[rows[0]]}"
            raise InputError(f"{where}: the value is infinite", "correct it", "leave it empty")
        if is_sparse(X):
            return X
        return as_floats(X) if self.limits is None else without_codes(as_floats(X), self.limits)

    def with_missing_codes(self, X: Matrix, notes: list[Note]) -> tuple["Numbers", Matrix]:
        """Itself, knowing which codes mean a missing value, and the numbers without those."""
        if is_sparse(X):
            return self, X
        limits = find_limits(X, self.names, notes)
        return replace(self, limits=limits), without_codes(X, limits)


def _refuse_mixed_signs(cells: Cells) -> None:
    signed = [cells.distinct[cells.distinct.str.contains(s, regex=False)] for s in "$€£¥%"]
    commonest, second, *_ = sorted(signed, key=len, reverse=True)
    if len(second):
        problem = f"is not in the unit of {commonest.iloc[0]!r}"
        raise refusal(second, problem, "convert them to one unit", Setting("drop", [cells.name]))


def read_numbers(cells: Cells) -> np.ndarray:
    if cells.stored.dtype.kind == "m":
        return (cells.stored / pd.Timedelta(days=1)).to_numpy(float)
    if cells.stored.dtype.kind in "biuf":
        return cells.stored.to_numpy(float, na_value=np.nan)
    text = cells.text
    if not (cells.decimal == "." and cells.is_plain):
        text = text.str.lower().replace(_TRUTH)
        if len(strays := cells.text[~is_number(text, cells.decimal)].dropna()):
            raise refusal(strays, "is not a number", "correct it")
    return to_numbers(text, cells.decimal).to_numpy()
