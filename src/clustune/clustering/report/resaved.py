"""Recognise the cells that we wrote, after a spreadsheet has opened them and saved them again."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pandas as pd

from clustune.data.notation import TEXT, is_number, to_numbers

_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T][\d:.]+)?|\d\d?:\d\d(:\d\d)?"
    r"|\d\d?(-|\. )[^\W\d]{3,4}(-\d\d)?|[^\W\d]{3,4}[- ]\d\d"
)
_SCIENTIFIC = re.compile(r"-?\d([.,]\d+)?E[-+]\d+")
_SCIENTIFIC_ERROR = 5e-3  # Spreadsheets may keep only three digits.
_SHOWN_ERROR = 1e-6  # We show seven.


def plain(cell: str) -> str:
    """Without our guard against formulas, and mended if its UTF-8 was read as Windows-1252."""
    if not cell.isascii():
        with suppress(UnicodeError):
            codes = (ord(char) if ord(char) < 256 else ord(char.encode("cp1252")) for char in cell)
            cell = bytes(codes).decode()
    return " ".join(cell.lstrip("'").split())


def as_number_is_saved(ids: pd.Series) -> pd.Series:
    """Those that look like numbers lose their plus, and their leading and trailing zeros."""
    ids = ids.str.replace(r"^\+?0*(\d+(\.\d+)?)$", r"\1", regex=True)
    return ids.str.replace(r"^(-?\d+)(\.0+|(\.\d*[1-9])0*)$", r"\1\3", regex=True)


def is_mangled(cell: str) -> bool:
    """Whether it may be an id that a spreadsheet rounded, took for a date, or ran."""
    return bool(cell == "#NAME?" or _SCIENTIFIC.fullmatch(cell) or _DATE.fullmatch(cell))


def agreeing(cells: list[str], shown: list[str], candidates: list[np.ndarray]) -> list[np.ndarray]:
    """For each of a column's `cells`, which of its candidates, places in `shown`, it may have been.

    A blank cell may have been any.
    """
    codes, distinct = pd.factorize(np.array(shown, object))
    texts = pd.Series([plain(text).casefold() for text in distinct], dtype=TEXT)
    saved = pd.Series([plain(cell) for cell in cells], dtype=TEXT)
    words, numbers = texts.to_numpy(object), _numbers(texts, ".")
    readings = [(_numbers(saved, mark), _errors(saved, mark)) for mark in ".,"]
    found = []
    for line, (cell, places) in enumerate(zip(saved, candidates, strict=True)):
        own = codes[places]
        same = (words[own] == cell.casefold()) | (cell == "")
        for values, errors in readings:
            same |= np.abs(numbers[own] - values[line]) <= errors[line]
        if _DATE.fullmatch(cell):
            parts = _date_parts(cell)
            alike = [code for code in np.unique(own) if parts and parts <= _date_parts(words[code])]
            same |= np.isin(own, alike)
        found.append(same)
    return found


def _numbers(cells: pd.Series, decimal: str) -> np.ndarray:
    return to_numbers(cells.where(is_number(cells, decimal)), decimal).to_numpy()


def _errors(cells: pd.Series, decimal: str) -> np.ndarray:
    """How far each may be from what was shown. A column is saved with the decimals it displays."""
    is_scientific = np.array([bool(_SCIENTIFIC.fullmatch(cell)) for cell in cells])
    decimals = cells[~is_scientific].str.extract(rf"[{decimal}](\d+)")[0].dropna().str.len()
    rounding = 0.5 * 10.0 ** -max(decimals, default=0) / np.where(cells.str.endswith("%"), 100, 1)
    sizes = np.abs(_numbers(cells, decimal))
    return np.where(is_scientific, _SCIENTIFIC_ERROR * sizes, rounding + _SHOWN_ERROR * sizes)


def _date_parts(text: str) -> Counter[int]:
    """Its numbers in no order, without the century, and without the zeros of a time of day."""
    return Counter(filter(None, (int(digits[-2:]) for digits in re.findall(r"\d+", text))))
