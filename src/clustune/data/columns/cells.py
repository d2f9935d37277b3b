"""A sheet's columns, ready to be recognised and read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from clustune.core.matrix import Matrix, dense
from clustune.data.columns.plain_numbers import read_plain_numbers
from clustune.data.notation import cells_of, decimal_mark, is_plain, own_mark
from clustune.data.options import find, folded
from clustune.data.sheet import Sheet
from clustune.errors import InputError, listed

LISTS = (list, tuple, set, frozenset, np.ndarray)
_SAMPLED_ROWS = 1000


@dataclass
class Cells:
    """One column, as its file stores it."""

    stored: pd.Series
    decimal: str = "."
    decimal_given: bool = False
    numbers: np.ndarray | None = None  # if its text has been read, as nothing but plain numbers

    @property
    def name(self) -> str:
        return str(self.stored.name)

    @property
    def is_categorical(self) -> bool:
        return isinstance(self.stored.dtype, pd.CategoricalDtype)

    @cached_property
    def holds_lists(self) -> bool:
        if self.stored.dtype.kind != "O" or isinstance(self.stored.dtype, pd.StringDtype):
            return False
        return any(isinstance(cell, LISTS) for cell in _spread(self.stored.dropna()))

    @property
    def holds_numbers(self) -> bool:
        return self.stored.dtype.kind in "iuf"

    @property
    def is_text(self) -> bool:
        return self.stored.dtype.kind not in "biufcmM" and not self.holds_lists

    @cached_property
    def text(self) -> pd.Series:
        return cells_of(self.stored)

    @cached_property
    def distinct(self) -> pd.Series:
        return self.text.dropna().drop_duplicates()

    @cached_property
    def is_plain(self) -> bool:
        return self.numbers is not None or is_plain(self.text)

    @cached_property
    def some(self) -> "Cells":
        """Rows that stand for all of them, which are enough to tell the column's kind."""
        if len(self.stored) <= _SAMPLED_ROWS:
            return self
        if self.holds_lists:
            return replace(self, stored=_spread(self.stored.dropna()))
        # In the order of their values, so that the order of the rows changes nothing.
        given = self.text if self.is_text else self.stored
        return replace(
            self, numbers=None, stored=_spread(given.dropna().sort_values(kind="stable"))
        )

    @cached_property
    def sample(self) -> list[str]:
        """The distinct values of `some`."""
        return sorted(self.some.distinct)

    def parsed(self, parse: Callable[[str], float | None]) -> np.ndarray:
        """Each distinct value is parsed once. One that gives None is NaN."""
        places, distinct = pd.factorize(self.text)
        return np.array([*map(parse, distinct), None], float)[places]


def _spread(column: pd.Series) -> pd.Series:
    """Rows at random, since even steps may fall in with a pattern."""
    if len(column) <= _SAMPLED_ROWS:
        return column
    return column.iloc[np.random.default_rng(0).choice(len(column), _SAMPLED_ROWS, replace=False)]


class Source:
    """The columns of a sheet by name, whatever their case and spacing."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._places = {name: place for place, name in enumerate(sheet.names)}
        self._cells: dict[str, Cells] = {}

    @classmethod
    def of(cls, cells: Cells) -> "Source":
        """Of one column."""
        source = cls(Sheet(cells.stored.to_frame(cells.name)))
        source._cells[cells.name] = cells
        return source

    @cached_property
    def _loose_places(self) -> dict[str, int]:
        return {folded(name): place for name, place in self._places.items()}

    def _place(self, name: str) -> int | None:
        return self._places[name] if name in self._places else self._loose_places.get(folded(name))

    @cached_property
    def _stored_numbers(self) -> set[str]:
        frame = self.sheet.cells
        types = zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True)
        return {
            name for name, dtype in types if isinstance(dtype, np.dtype) and dtype.kind in "biuf"
        }

    def __contains__(self, name: str) -> bool:
        return self._place(name) is not None or name in self.sheet.cells

    def __getitem__(self, name: str) -> Cells:
        if name not in self._cells:
            self._cells[name] = Cells(self.stored(name))
        return self._cells[name]

    def stored(self, name: str) -> pd.Series:
        """A column that the sheet lacks is empty."""
        frame, place = self.sheet.cells, self._place(name)
        if name in frame:
            stored = frame[name]
        elif place is None:
            stored = pd.Series(np.nan, frame.index)
        elif self.sheet.block:
            stored = pd.Series(dense(self.sheet.block.X[:, [place]], name)[:, 0], frame.index)
        else:
            stored = frame.iloc[:, place]
        return stored if stored.name == name else stored.rename(name)

    def require(self, names: Iterable[str]) -> None:
        if absent := [name for name in names if name not in self]:
            raise InputError(
                f"it lacks {listed(absent, 6)}", "give the columns that were clustered"
            )

    def matrix(self, names: list[str]) -> Matrix | None:
        """These columns at once, if the sheet holds them as numbers."""
        if not (block := self.sheet.block):
            frame = self.sheet.cells
            if not self._stored_numbers.issuperset(names):
                return None
            return (frame if names == self.sheet.names else frame[names]).to_numpy(float, copy=True)
        if names == block.names:
            return block.X
        if len(set(names)) < len(names):
            raise InputError("some columns share a name", "give them all, in the order clustered")
        places = [self._place(name) for name in names]
        return None if None in places else block.X[:, places]

    def settle_decimals(
        self, names: Iterable[str], given: str | Mapping[str, str] | None, usual: str | None
    ) -> str:
        """Give these columns their decimal marks, and return that of the sheet."""
        by_column = given if isinstance(given, Mapping) else {}
        marks = {find(name, self.sheet.names): mark for name, mark in by_column.items()}
        names = [name for name in names if name not in self._stored_numbers]
        plain = read_plain_numbers(self.sheet.cells, names)
        written = [self[name] for name in names if name not in plain and self[name].is_text]
        points = sum(column.fractions for name, column in plain.items() if name not in marks)
        doubtful = [self[name] for name, column in plain.items() if column.may_be_grouped]
        if self.sheet.notation.stores_numbers:
            written, points, doubtful = [cells for cells in written if not cells.is_plain], 0, []
        unsettled = written if points or usual == "." else written + doubtful
        texts = (cells.text for cells in unsettled if cells.name not in marks)
        decimal = given if isinstance(given, str) else decimal_mark(texts, usual, points)
        for name, column in plain.items():
            if self.sheet.notation.stores_numbers or marks.get(name, decimal) == ".":
                self[name].numbers = column.numbers
            else:
                written.append(self[name])
        for cells in written:
            cells.decimal_given = cells.name in marks or isinstance(given, str)
            own = decimal if cells.decimal_given else own_mark(cells.text, decimal)
            cells.decimal = marks.get(cells.name, own)
        return decimal
