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
from clustune.errors import InputError, Note, Remark, Setting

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

    @classmethod
    def recognise(cls, cells: Cells, notes: list[Note]) -> "Vectors | None":
        examined = (cells.stored.dropna().iloc if cells.holds_lists else cells.sample)[:_EXAMINED]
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
        notes.append(Remark(f"read {{}} as vectors of {width:,} numbers", [cells.name]))
        return cls([cells.name], width)

    def read(self, source: Source) -> np.ndarray:
        cells = source[self.name]
        written = cells.stored if cells.holds_lists else cells.text
        check_size(len(written), self.width)
        X = np.full((len(written), self.width), np.nan)
        given = np.flatnonzero(written.notna())
        for place, cell in zip(given, written.iloc[given], strict=True):
            vector = _numbers(cell)
            if vector is None or len(vector) not in (0, self.width) or np.isinf(vector).any():
                raise self._refusal(cell, written.index[place])
            if len(vector):
                X[place] = vector
        return X

    def _refusal(self, cell: Any, row: int) -> InputError:
        drop = Setting("drop", self.names)
        if isinstance(cell, str) and _CUT in cell:
            cause = f"column {self.name!r}, row {row}: the vector was cut short with '{_CUT}'"
            return InputError(cause, "save it again as lists (.tolist()) or as Parquet", drop)
        cause = f"column {self.name!r} must hold {self.width} numbers in every row"
        return InputError(f"{cause}, and row {row} does not", "correct it", drop)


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
