"""Tell the logarithms of counts from other numbers, by their values alone."""

from collections.abc import Iterable

import numpy as np

_LARGEST_LOG = 30
_BASES = (np.e, 2, 10)  # as scanpy and Seurat, scran, and Monocle take them
_ROUNDING = 0.05  # the most that a count is off, once recovered from a rounded logarithm
_TOTALS_SPREAD = 0.01  # the most that levelled totals differ, over their size


def base_of_logged_counts(rows: Iterable[np.ndarray]) -> float | None:
    """If each row is log(1 + counts times a factor), perhaps of only some of the genes."""
    rows = [row[row != 0].astype(float) for row in rows if row.any()]
    if not rows:
        return None
    values = np.concatenate(rows)
    if not (values.min() > 0 and values.max() < _LARGEST_LOG and (values % 1).any()):
        return None
    levels = [_commonest_values(row) for row in rows]
    fitting = (b for b in _BASES if _have_one_total(rows, b) or _are_multiples(levels, b))
    return next(fitting, None)


def _commonest_values(row: np.ndarray) -> np.ndarray:
    """Those that would stand for the counts 1, 2 and 3."""
    values, times = np.unique(row, return_counts=True)
    return np.sort(values[np.argsort(-times, kind="stable")[:3]])


def _have_one_total(rows: list[np.ndarray], base: float) -> bool:
    """Once the logarithm is undone, and not before."""
    before = _spread([row.sum() for row in rows])
    after = _spread([(base**row - 1).sum() for row in rows])
    return after < _TOTALS_SPREAD and before > max(10 * after, _TOTALS_SPREAD)


def _spread(totals: list[float]) -> float:
    return float(np.std(totals) / np.mean(totals))


def _are_multiples(levels: list[np.ndarray], base: float) -> bool:
    """Of their row's least: once the logarithm is undone, and not before."""
    agree = [
        _misfit(base**values - 1) < min(_ROUNDING, _misfit(values) / 2 - 1e-4)
        for values in levels
        if len(values) > 1
    ]
    return 2 * sum(agree) > max(len(agree), len(levels) / 2)


def _misfit(values: np.ndarray) -> float:
    multiples = values[1:] / max(values[0], 1e-300)
    return float(np.abs(multiples - np.maximum(multiples.round(), 2)).max())
