"""Plain numbers, and true or false as 1 or 0."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from clustune.core.matrix import Matrix, as_floats, is_sparse, places_where
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Kind, Quantity
from clustune.data.columns.missing_codes import find_limits, without_codes
from clustune.data.notation import is_number, to_numbers

_REAL = r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?"
COMPLEX = rf"\(?(?:{_REAL} ?[-+] ?)?{_REAL}[ij]\)?"
_SIGNS = [r"\$", "€", "£", "¥", "%"]  # A column of numbers has one at most.
_TRUTH = {"true": "1", "false": "0"}


@dataclass(frozen=True)
class Numbers(Quantity):
    limits: np.ndarray | None = None  # past which a code such as -999 is a missing value
    codes: dict[str, list[float]] = field(default_factory=dict)  # others, such as 98, by column

    @classmethod
    def recognise(cls, cells: Cells) -> "Numbers | None":
        """Unless some cells start with digits and go on as amounts or the like do."""
        if not cells.is_text:
            return cls([cells.name]) if cells.stored.dtype.kind in "biufcm" else None
        if cells.is_plain or cells.distinct.str.lower().isin(_TRUTH).all():
            return cls([cells.name])
        numeric = cells.distinct[cells.distinct.str.match(r"\W*\d")]
        return cls.among_others(cells) if is_number(numeric, cells.decimal).all() else None

    @classmethod
    def among_others(cls, cells: Cells) -> "Numbers | None":
        """If half of the cells are numbers, or most of their distinct values."""
        if not cells.is_text or sum(cells.distinct.str.contains(s).any() for s in _SIGNS) > 1:
            return None
        text = cells.some.text.dropna()
        numbers = text[is_number(text) | text.str.fullmatch(COMPLEX)]
        most = 2 * len(numbers) >= len(text) or 2 * numbers.nunique() > text.nunique()
        return cls([cells.name]) if most else None

    @classmethod
    def joined(cls, neighbours: list["Numbers"]) -> list[Kind]:
        return [cls([name for kind in neighbours for name in kind.names])]

    def read(self, source: Source) -> Matrix:
        X: Matrix = source.matrix(self.names)
        if X is None:
            X = np.column_stack([read_numbers(source[name]) for name in self.names])
        if len((infinite := places_where(np.isinf, X))[0]):
            X = X.copy()
            X[infinite] = np.nan
        return X if is_sparse(X) else self._without_codes(as_floats(X))

    def with_codes(
        self, X: np.ndarray, codes: dict[str, list[float]], guessed: np.ndarray
    ) -> tuple["Numbers", np.ndarray]:
        """Itself, knowing which values mean a missing one, and the numbers without those.

        Beside `codes`, it looks for codes such as -999 in the columns marked as `guessed`.
        """
        kind = replace(self, codes={name: codes[name] for name in self.names if name in codes})
        X = kind._without_codes(X)
        kind = replace(kind, limits=np.where(guessed, find_limits(X), [[-np.inf], [np.inf]]))
        return kind, kind._without_codes(X)

    def _without_codes(self, X: np.ndarray) -> np.ndarray:
        if self.codes:
            X = X.copy()
            for name, column in zip(self.names, X.T, strict=True):
                column[np.isin(column, self.codes.get(name, []))] = np.nan
        return X if self.limits is None else without_codes(X, self.limits)

    def fault(self, cell: str) -> str:
        if cell.lstrip("+-").lower() in ("inf", "infinity"):
            return "is infinite"
        return "is a complex number" if re.fullmatch(COMPLEX, cell) else super().fault(cell)


def read_numbers(cells: Cells) -> np.ndarray:
    """A cell that is no number is NaN."""
    if cells.numbers is not None:
        return cells.numbers
    if cells.stored.dtype.kind == "m":
        return (cells.stored / pd.Timedelta(days=1)).to_numpy(float)
    if cells.stored.dtype.kind in "biuf":
        return cells.stored.to_numpy(float, na_value=np.nan)
    text = cells.text
    if not (cells.decimal == "." and cells.is_plain):
        text = text.str.lower().replace(_TRUTH)
        text = text.where(is_number(text, cells.decimal))
    return to_numbers(text, cells.decimal).to_numpy()
