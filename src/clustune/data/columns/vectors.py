"""A list of numbers in each cell, such as an embedding, or the text of one."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clustune.core.size import check_size
from clustune.data.columns.cells import LISTS, Cells, Source
from clustune.data.columns.kind import Quantity

_CALL = re.compile(r"(?:array|tensor)\((\[.*\])[^\]]*\)", re.DOTALL)
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^)]*)\)")
_NO_VALUE = re.compile("null|None|NULL")
_BRACKETS = ("[]", "()", "{}")  # `(0, 10]` is a range.
_CUT = "..."
_EXAMINED = 50
_LEAST_EQUALLY_LONG = 0.8  # Lists of whole numbers that vary more are the codes of options.


@dataclass(frozen=True)
class Vectors(Quantity):
    width: int

    @property
    def headings(self) -> list[str]:
        return [f"{self.name}.{place}" for place in range(self.width)]

    @property
    def description(self) -> str:
        return f"vectors of {self.width:,} numbers"

    @classmethod
    def recognise(cls, cells: Cells) -> "Vectors | None":
        examined = cells.some.stored.dropna().tolist() if cells.holds_lists else cells.sample
        examined = examined[:: len(examined) // _EXAMINED + 1]
        found = [_numbers(cell, cut_allowed=True) for cell in examined]
        vectors = [vector for vector in found if vector is not None and len(vector)]
        if len(vectors) <= sum(vector is None for vector in found):
            return None
        width, count = Counter(map(len, vectors)).most_common(1)[0]
        whole = all(np.array_equal(vector, vector.round()) for vector in vectors)
        if whole and count < _LEAST_EQUALLY_LONG * len(vectors) and _are_sets(vectors):
            return None
        if width == 1 and not cells.holds_lists and not examined[0].startswith("["):
            return None  # `(5)` is a debt or a footnote.
        return cls([cells.name], width)

    def read(self, source: Source) -> np.ndarray:
        cells = source[self.name]
        written = cells.stored if cells.holds_lists else cells.text
        check_size(len(written), self.width)
        X = np.full((len(written), self.width), np.nan)
        given = np.flatnonzero(written.notna())
        for place, cell in zip(given, written.iloc[given], strict=True):
            vector = _numbers(cell)
            if vector is not None and len(vector) == self.width and not np.isinf(vector).any():
                X[place] = vector
        return X

    def fault(self, cell: str) -> str:
        if _CUT in cell:
            return f"was cut short with '{_CUT}', and must be saved as a list (.tolist())"
        return f"is not a list of {self.width:,} numbers like the others"


def _numbers(cell: Any, cut_allowed: bool = False) -> np.ndarray | None:
    """None if it is no list of numbers. A missing one is empty."""
    if isinstance(cell, str):
        cell = _items(cell.replace(_CUT, "0.5") if cut_allowed else cell)
    if not isinstance(cell, LISTS):
        return None
    try:
        return np.array(cell, float).ravel()
    except (TypeError, ValueError):
        return None


def _items(text: str) -> list[str] | None:
    if not text:
        return []
    if call := _CALL.fullmatch(text):
        text = call[1]
    if text[0] + text[-1] not in _BRACKETS:
        return None
    inside = _NO_VALUE.sub("nan", _NUMPY_SCALAR.sub(r"\1", text[1:-1]))
    for mark in ",[]":
        inside = inside.replace(mark, " ")
    return inside.split()


def _are_sets(vectors: list[np.ndarray]) -> bool:
    """Whether none repeats a number, while they share theirs."""
    everything = pd.Series(np.concatenate(vectors))
    unrepeated = all(len(set(vector)) == len(vector) for vector in vectors)
    return unrepeated and 2 * everything.nunique() <= len(everything)
