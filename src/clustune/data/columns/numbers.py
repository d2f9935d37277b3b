"""Plain numbers, and true or false as 1 or 0."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from clustune.core.matrix import Matrix, as_floats, is_sparse, places_where
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Kind, Quantity
from clustune.data.columns.missing_codes import find_limits, without_codes
from clustune.data.notation import TEXT, is_number, to_numbers, with_zeros

_REAL = r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?"
COMPLEX = rf"\(?(?:{_REAL} ?[-+] ?)?{_REAL}[ij]\)?"
_SIGNS = "$€£¥%"  # A column of numbers has one at most.
_TRUTH = {"true": "1", "false": "0"}


@dataclass(frozen=True)
class Numbers(Quantity):
    limits: np.ndarray | None = None  # past which a code such as -999 is a missing value
    codes: dict[str, list[float]] = field(default_factory=dict)  # others, such as 98, by column
    signs: dict[str, str] = field(default_factory=dict)  # of the columns that have one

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
        if not cells.is_text:
            return None
        signs = [sign for sign in _SIGNS if cells.distinct.str.contains(sign, regex=False).any()]
        if len(signs) > 1:
            return None
        text = with_zeros(cells.some.text.dropna())
        numbers = text[is_number(text) | text.str.fullmatch(COMPLEX)]
        most = 2 * len(numbers) >= len(text) or 2 * numbers.nunique() > text.nunique()
        return cls([cells.name], signs={cells.name: signs[0]} if signs else {}) if most else None

    @classmethod
    def joined(cls, neighbours: list["Numbers"]) -> list[Kind]:
        signs = {name: sign for kind in neighbours for name, sign in kind.signs.items()}
        return [cls([name for kind in neighbours for name in kind.names], signs=signs)]

    def read(self, source: Source) -> Matrix:
        X: Matrix = source.matrix(self.names)
        if X is None:
            X = np.column_stack(
                [read_numbers(source[name], self.signs.get(name)) for name in self.names]
            )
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
        kind = replace(self, codes=codes)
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
        if is_number(pd.Series([cell], dtype=TEXT)).all() and re.search(f"[{_SIGNS}]", cell):
            return "is not in the unit of the others"
        return "is a complex number" if re.fullmatch(COMPLEX, cell) else super().fault(cell)


def read_numbers(cells: Cells, sign: str | None = None) -> np.ndarray:
    """A cell that is no number is NaN, and so is one with another `sign` than its column's."""
    if cells.numbers is not None:
        return cells.numbers
    if cells.stored.dtype.kind == "m":
        return (cells.stored / pd.Timedelta(days=1)).to_numpy(float)
    if cells.stored.dtype.kind in "biuf":
        return cells.stored.to_numpy(float, na_value=np.nan)
    text = cells.text
    if not (cells.decimal == "." and cells.is_plain):
        text = with_zeros(text.str.lower().replace(_TRUTH))
        text = text.where(is_number(text, cells.decimal))
        if sign:
            text = text.mask(text.str.contains(f"[{_SIGNS.replace(sign, '')}]", na=False))
    numbers = to_numbers(text, cells.decimal).to_numpy()
    if sign == "%" and 2 * (marked := text.str.endswith("%", na=False)).sum() > text.count():
        return np.where(~marked & (abs(numbers) > 1), numbers / 100, numbers)  # as `60` is
    return numbers
