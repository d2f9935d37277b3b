"""Rows that count by their weights."""

import numpy as np
from scipy.special import stdtrit

_TAIL = 0.025


def drawn_by_weight(rows: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """So many of `rows`, in their order. Each comes as often as its weight says, within one."""
    ends = weights[rows].cumsum()
    return rows[np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count)]


def sums_by_group(
    values: np.ndarray, groups: np.ndarray, weights: np.ndarray, count: int
) -> np.ndarray:
    """By group: the sums of w, w², wy and wy², each by column of `values`. They add up in a merge.

    A missing value, and a row of the group -1, do not count.
    """
    inside = groups >= 0
    w, y = weights[inside, None] * ~np.isnan(values[inside]), np.nan_to_num(values[inside])
    sums = np.zeros((count, 4, values.shape[1]))
    np.add.at(sums, groups[inside], np.stack([w, w * w, w * y, w * y * y], axis=1))
    return sums


def mean_intervals(sums: np.ndarray, are_shares: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The means behind such sums, and their 95% intervals: Wilson's for shares, else Student's.

    Unequal weights count as Kish's effective number of rows.
    """
    weight, squared, total, squares = np.moveaxis(sums, 1, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, rows = total / weight, weight**2 / squared
        if are_shares:
            z = stdtrit(np.inf, 1 - _TAIL)
            pull = z**2 / rows
            centre = (mean + pull / 2) / (1 + pull)
            reach = np.sqrt(pull * np.maximum(mean * (1 - mean), 0) + pull**2 / 4) / (1 + pull)
        else:
            variance = np.maximum(squares / weight - mean**2, 0) / (rows - 1)
            centre, reach = mean, stdtrit(rows - 1, 1 - _TAIL) * np.sqrt(variance)
    return mean, centre - reach, centre + reach
