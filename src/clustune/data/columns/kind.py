"""What a kind of column does. To add one, subclass these and list it in `recognition.py`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from clustune.core.layout import Role
from clustune.core.matrix import SMALL, Matrix, dense, is_sparse, values_in
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.missing_codes import ANY_CODE
from clustune.data.columns.traits import Contrast, marker_contrast, number_contrast
from clustune.errors import Note

Values = Any  # A kind's cells once read: anything that an array of rows can index.
Members = Any  # A sparse matrix by cluster and row. A cluster's members share a weight of 1.
Profile = dict[str, Any]  # for each heading, a value for each cluster
_SHOWN_DIGITS = 7


@dataclass(frozen=True)
class Setup:
    """What a column's encoding may depend on, besides its values."""

    encoder: str | None = None  # None for the one that suits the language
    alone: bool = False  # whether it is the only column


@dataclass(frozen=True)
class Kind(ABC):
    """One or more columns, and all that it takes to read and encode them. Models store it."""

    names: list[str]

    role: ClassVar[Role] = Role.CATEGORY  # of its encoded columns, unless it is a quantity

    @property
    def name(self) -> str:
        return " + ".join(self.names)

    @property
    @abstractmethod
    def description(self) -> str:
        """What its columns are read as, such as "dates"."""

    @classmethod
    def recognise(cls, cells: Cells) -> "Kind | None":
        """The kind, if most cells are of it. Some kinds cannot be told from one column."""
        return None

    @classmethod
    def joined(cls, neighbours: list[Any]) -> list["Kind"]:
        """Neighbours of some kinds are handled as one."""
        return neighbours

    @abstractmethod
    def read(self, source: Source) -> Values:
        """In the first table and in any later one. A cell of another kind is missing."""

    def is_empty(self, values: Values) -> np.ndarray:
        """Whether each row has no value."""
        if is_sparse(values):
            return np.zeros(values.shape[0], bool)
        missing = pd.isna(values) | (values == "" if values.dtype == object else False)
        return missing.reshape(len(values), -1).all(axis=1)

    def learn(self, values: Values, setup: Setup, notes: list[Note]) -> "Kind | None":
        """Ready to encode; None if there is nothing to cluster on."""
        return self

    @abstractmethod
    def encode(self, values: Values) -> Matrix:
        """A row of numbers for each value."""

    @abstractmethod
    def contrast(self, values: Values, counted: bool) -> Contrast | None:
        """The traits that it can give a cluster. `counted` says that numbers are counts."""

    @abstractmethod
    def profile(self, values: Values, members: Members) -> Profile:
        """What is usual in each cluster."""

    @abstractmethod
    def shown(self, values: Values, only: list[str] | None) -> dict[str, list[str]]:
        """The values as text, by heading. `only` may choose among several headings."""


@dataclass(frozen=True)
class Quantity(Kind):
    """A kind whose values are a matrix of numbers, in which a missing one is NaN."""

    extremes: ClassVar[tuple[str, str]] = ("low", "high")
    one_scale: ClassVar[bool] = False  # whether its features are axes of one space, as a map's are
    one: ClassVar[str] = "a number"

    @property
    def description(self) -> str:
        return "numbers"

    @property
    def headings(self) -> list[str]:
        """Those of the values' columns."""
        return self.names

    @property
    def features(self) -> list[str]:
        """The heading behind each column that `encode` gives."""
        return self.headings

    def encode(self, values: Matrix) -> Matrix:
        """A gap stays NaN. A study takes the values instead, as they are."""
        return values

    def are_codes(self, cells: pd.Series) -> np.ndarray:
        """Which of the cells that it read as missing are written as values, as -999 is."""
        numbers = pd.to_numeric(cells.str.replace(",", ".").to_numpy(object), errors="coerce")
        return np.isin(numbers, ANY_CODE)

    def fault(self, cell: str) -> str:
        """What is wrong with a cell that it cannot read."""
        return f"is not {self.one} like the others"

    def written(self, value: float, digits: int) -> str:
        """To so many digits, or whole if it has more, so that years stay years."""
        if not 10 ** (digits - 1) <= abs(value) < 1e15:
            return f"{value:.{digits}g}"
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"

    def contrast(self, values: Matrix, counted: bool) -> Contrast | None:
        if counted or (is_sparse(values) and values_in(values) > SMALL):
            return marker_contrast(self.headings, values)
        return number_contrast(self.headings, dense(values, self.name), self.extremes, self.written)

    def profile(self, values: Matrix, members: Members) -> Profile:
        return dict(zip(self.headings, means(values, members).T, strict=True))

    def shown(self, values: Matrix, only: list[str] | None) -> dict[str, list[str]]:
        return {
            heading: [
                "" if np.isnan(value) else self.written(value, _SHOWN_DIGITS)
                for value in dense(values[:, [place]], heading)[:, 0]
            ]
            for place, heading in enumerate(self.headings)
            if only is None or heading in only
        }


def means(values: Matrix, members: Members) -> np.ndarray:
    """By cluster and column, of the values that are not missing."""
    if is_sparse(values):
        return (members @ values).toarray()
    known = members @ ~np.isnan(values)
    return members @ np.nan_to_num(values) / np.where(known > 0, known, np.nan)
