"""A list of numbers in each cell, such as an embedding."""

from dataclasses import dataclass

import numpy as np

from clustune.core.size import check_size
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Quantity
from clustune.errors import InputError, Note, Setting


@dataclass(frozen=True)
class Vectors(Quantity):
    width: int

    @property
    def headings(self) -> list[str]:
        return [f"{self.name}.{place}" for place in range(self.width)]

    @classmethod
    def recognise(cls, cells: Cells, notes: list[Note]) -> "Vectors | None":
        return cls([cells.name], len(cells.stored.iloc[0])) if cells.holds_lists else None

    def read(self, source: Source) -> np.ndarray:
        stored = source[self.name].stored
        check_size(len(stored), self.width)
        try:
            return np.array(stored.tolist(), dtype=float).reshape(len(stored), self.width)
        except (TypeError, ValueError):
            cause = f"column {self.name!r} must hold {self.width} numbers in every row"
            raise InputError(cause, "correct it", Setting("drop", self.names)) from None
