"""Numbers such as -999 that stand for a missing value."""

import numpy as np

_NINES = [10**digits - 1 + rest for digits in range(2, 10) for rest in (0, 0.9, 0.99, 0.999)]
_EXACT = np.array([*_NINES, *np.negative(_NINES), -999.25, -8888, -7777, -32767, -32768])
CODES = np.union1d(_EXACT, _EXACT.astype(np.float32))

# Surveys have these too. They are often real values, so `survey_codes` asks for more evidence.
_LONG = [
    code
    for digits in range(2, 8)
    for code in (*(int(digit * digits) for digit in "678"), *range(10**digits - 5, 10**digits))
]
HIGH_CODES = np.array([7, 8, 9, *_LONG], float)
LOW_CODES = -np.array([*range(1, 10), *_LONG], float)
ANY_CODE = np.concatenate([CODES, HIGH_CODES, LOW_CODES])

# How far past the column's other values a code must lie, in their range.
_GAP = 3
_GAP_IF_FREQUENT = 0.5
_FREQUENT_SHARE = 0.01
_FREQUENT_ROWS = 3
_FEWEST_OTHERS = 8  # The range of fewer values says nothing of a rare high one.
_SMALL = 100  # A smaller code is often a real value, and counts only if it is frequent.


def find_limits(X: np.ndarray) -> np.ndarray:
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
        frequent = is_frequent(beyond.sum(), len(column))
        limits[:, place] = _limits(others.min(), others.max(), frequent)
        if not frequent and len(others) < _FEWEST_OTHERS:
            limits[1, place] = np.inf
    return limits


def without_codes(X: np.ndarray, limits: np.ndarray) -> np.ndarray:
    rows, columns = np.nonzero((limits[0] > X) | (limits[1] < X))
    if not (coded := np.isin(X[rows, columns], CODES)).any():
        return X
    X = X.copy()
    X[rows[coded], columns[coded]] = np.nan
    return X


def is_frequent(count: int, rows: int) -> bool:
    return bool(count >= max(_FREQUENT_ROWS, _FREQUENT_SHARE * rows))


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
