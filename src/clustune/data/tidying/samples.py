"""A few rows of a table, which are enough to tell items from the rows around them."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from clustune.data.notation import MISSING, TEXT, is_number

_ROWS, _COLUMNS = 60, 500


class Sample(NamedTuple):
    cells: np.ndarray
    number: np.ndarray  # which cells are numbers
    word: np.ndarray  # which are other text, and not missing

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]], width: int) -> "Sample":
        """The top left cells."""
        width = min(width, _COLUMNS)
        padded = [[*row[:width], *[""] * width][:width] for row in islice(rows, _ROWS)]
        flat = pd.Series([cell.strip() for row in padded for cell in row], dtype=TEXT)
        number = is_number(flat).reshape(-1, width)
        word = ~flat.isin(MISSING).to_numpy(bool).reshape(-1, width) & ~number
        return cls(flat.to_numpy(object).reshape(-1, width), number, word)

    def numeric(self, start: int = 0) -> np.ndarray:
        """Which columns hold numbers and no words, from this row on."""
        return np.asarray(self.number[start:].any(axis=0) & ~self.word[start:].any(axis=0))
