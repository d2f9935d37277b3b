"""Tell a first row of headings from a first item, in a file that may have no header."""

from itertools import pairwise

import numpy as np
import pandas as pd

from clustune.data.notation import TEXT, is_number, to_numbers
from clustune.data.tidying.samples import Sample

_YEARS = (1700, 2200)


def is_header(sample: Sample) -> bool | None:
    """Whether the first row of the sample names its columns. None if it could be either."""
    cells, number, word = sample
    if len(cells) < 2:
        return True
    if (word[0] & (number[1] | sample.numeric(1))).any():
        return True
    shared = _shared_words(sample)
    if not number[0].any():
        return bool(2 * shared <= word[0].sum() or shared < 2)
    headings = list(cells[0, number[0]])
    if len(headings) > 1 and headings == [str(place) for place in range(len(headings))]:
        return True  # pandas' default names
    if shared:
        return False
    values = _values(cells[:, number[0]])
    has_corner = cells[0, 0] == "" and len(set(cells[:, 0])) == len(cells)
    return _numbers_are_headings(values[0], values[1:], has_corner or _has_new_word(sample))


def _shared_words(sample: Sample) -> int:
    """In how many columns the first row's word recurs among others, which a tick box's does not."""
    cells, _, word = sample
    is_copy = (cells == cells[0]).all(axis=1)  # as joined files have of their header
    same = cells[~is_copy] == cells[0]
    return int((word[0] & same.any(axis=0) & (word[~is_copy] & ~same).any(axis=0)).sum())


def _has_new_word(sample: Sample) -> bool:
    """Whether the first row has a word of its own over a column of a few categories."""
    cells, _, word = sample
    return any(5 * len(set(column[1:])) <= len(cells) for column in cells.T[word[0]])


def _values(cells: np.ndarray) -> np.ndarray:
    flat = pd.Series(cells.ravel(), dtype=TEXT)
    mark = max(".,", key=lambda mark: is_number(flat, mark).sum())
    return to_numbers(flat.where(is_number(flat, mark)), mark).to_numpy().reshape(cells.shape)


def _numbers_are_headings(top: np.ndarray, below: np.ndarray, has_stub: bool) -> bool | None:
    """Years, wavelengths and codes are in order, or unlike the numbers under them.

    `has_stub` says that another cell of the row looks like a heading.
    """
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    unlike = np.mean(~((top >= 2 * low - high) & (top <= 2 * high - low)))
    whole = np.array_equal(top, top.round())
    if whole and top.min() >= _YEARS[0] and top.max() <= _YEARS[1]:
        is_year = (below >= _YEARS[0]) & (below <= _YEARS[1]) & (below == below.round())
        if is_year.mean() < 0.1 and (len(top) > 1 or has_stub) and (unlike or _in_order(top)):
            return True
    if len(top) > 1 and _in_order(top):
        # The items of some tables all ascend, as those of low, middle and high do.
        stands_out = 2 * sum(map(_in_order, below)) <= len(below)
        even = len(top) > 2 and len(set(np.diff(top).round(9))) == 1
        if has_stub and (unlike > 0.5 or (stands_out and len(top) > 2)):
            return True
        if stands_out and len(top) >= (5 if even else 9):
            return True
        if stands_out and even and whole:
            return True if unlike > 0.5 else None
    if unlike <= 0.5 or len(below) < 5 or len(set(top)) < len(top):
        return False
    if not whole:
        return None if _in_order(top) else False
    return True if has_stub else None


def _in_order(row: np.ndarray) -> bool:
    return all(a < b for a, b in pairwise(row)) or all(a > b for a, b in pairwise(row))
