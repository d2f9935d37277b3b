"""Numbers such as -999 that stand for a missing value."""

import numpy as np

from clustune.errors import Note, Remark

_NINES = [10**digits - 1 + rest for digits in range(2, 10) for rest in (0, 0.9, 0.99, 0.999)]
_EXACT = np.array([*_NINES, *np.negative(_NINES), -999.25, -8888, -7777, -32767, -32768])
CODES = np.union1d(_EXACT, _EXACT.astype(np.float32))

# How far past the column's other values a code must lie, in their range.
_GAP = 3
_GAP_IF_FREQUENT = 0.5
_FREQUENT_SHARE = 0.01
_FREQUENT_ROWS = 3
_FEWEST_OTHERS = 8  # The range of fewer values says nothing of a rare high one.
_SMALL = 100  # A smaller code is often a real value, and counts only if it is frequent.


class CodeNote(Remark):
    """A study that refuses missing values repeats it, as the file seems to have none."""


def find_limits(X: np.ndarray, names: list[str], notes: list[Note]) -> np.ndarray:
    """Two rows: the values below which, and above which, a code in each column means missing."""
    lowest = np.fmin.reduce(X, axis=0, initial=np.inf)
    highest = np.fmax.reduce(X, axis=0, initial=-np.inf)
    limits = _limits(lowest, highest, frequent=False)
    for place in np.flatnonzero(np.isin(lowest, CODES) | np.isin(highest, CODES)):
        column = X[:, place]
        coded = np.isin(column, CODES)
        codes, others = column[coded], column[~coded & ~np.isnan(column)]
        if not len(others):
            continue
        beyond = (codes < others.min()) | (codes > others.max())
        frequent = beyond.sum() >= max(_FREQUENT_ROWS, _FREQUENT_SHARE * len(column))
        limits[:, place] = _limits(others.min(), others.max(), frequent)
        if not frequent and len(others) < _FEWEST_OTHERS:
            limits[1, place] = np.inf
        low, high = limits[:, place]
        notes += code_notes(names[place], codes[(codes < low) | (codes > high)])
    return limits


def without_codes(X: np.ndarray, limits: np.ndarray) -> np.ndarray:
    rows, columns = np.nonzero((limits[0] > X) | (limits[1] < X))
    if not (coded := np.isin(X[rows, columns], CODES)).any():
        return X
    X = X.copy()
    X[rows[coded], columns[coded]] = np.nan
    return X


def code_notes(name: str, codes: np.ndarray) -> list[Note]:
    written = (f"{code:.9g}" if code in _EXACT else f"{code:.7g}" for code in np.unique(codes))
    return [CodeNote(f"took {code} in {{}} for a missing value", [name]) for code in written]


def _limits(lowest: np.ndarray, highest: np.ndarray, frequent: bool) -> np.ndarray:
    gap = (_GAP_IF_FREQUENT if frequent else _GAP) * np.maximum(highest - lowest, 0)
    least = 0 if frequent else _SMALL
    # Where nothing else is negative, a negative code is one however large the values are.
    low = np.where(lowest >= 0, 0, np.minimum(lowest - gap, 1.5 * lowest))
    high = np.maximum(highest + gap, 1.5 * highest)
    # Beside one other value, a code is all that the column has to tell.
    varied = lowest < highest
    low = np.where(varied, np.minimum(low, -least), -np.inf)
    return np.array([low, np.where(varied, np.maximum(high, least), np.inf)])
