"""profile.csv: a line for each cluster, rounded for people."""

from functools import partial

import numpy as np
import pandas as pd

from clustune.clustering.given import Given, heading_beside
from clustune.clustering.report.figures import Tally, described_columns
from clustune.clustering.result import Result
from clustune.clustering.rows import profile
from clustune.data.columns.categories import Categories
from clustune.data.columns.dates import Dates

_DIGITS, _MOST_DIGITS = 4, 9


def profile_table(result: Result, given: Given) -> pd.DataFrame:
    rows, current = result.require_rows("a profile"), result.current
    labels, tally = result.labels(current), Tally(result, current)
    table = result.describe().drop(columns="typical_rows")
    if rows.table.weights is not None:  # Then the size is a sum of weights.
        table.insert(
            1, "rows", np.bincount(labels + 1, minlength=table.index[-1] + 2)[1:][table.index]
        )
    by_cluster = partial(
        profile, labels=labels, numbers=current.numbers, weights=rows.table.weights
    )
    parts = []
    for column in described_columns(result, given):
        parts.append(own := by_cluster([column]))
        figures = [] if isinstance(column.kind, Dates) else tally.of(column)
        # Many categories would have too many intervals to read.
        for one in [] if isinstance(column.kind, Categories) and len(figures) > 1 else figures:
            own[[one.heading + end for end in ("", " (low)", " (high)")]] = one.estimates()[:-1]
    compared = pd.concat([*parts, by_cluster(rows.columns)], axis=1)
    compared = compared.loc[:, ~compared.columns.duplicated()]
    compared = compared.rename(columns=partial(heading_beside, role="data"))
    table = table.join(compared, rsuffix=" (data)")
    numbers = table.select_dtypes(float)
    rounded = pd.DataFrame(_rounded(numbers.to_numpy(float)), table.index, numbers.columns)
    return pd.concat([table.drop(columns=numbers.columns), rounded], axis=1)[
        table.columns
    ].reset_index()


def _rounded(values: np.ndarray) -> np.ndarray:
    """With all whole digits, and with more than the usual where clusters differ only in those."""
    spread = np.fmax.reduce(values) - np.fmin.reduce(values)
    with np.errstate(divide="ignore", invalid="ignore"):
        size, gap = np.floor(np.log10(np.abs(values))), np.floor(np.log10(spread))
        needed = np.where(1 - gap < _MOST_DIGITS - size, 1 - gap, 0)
        scale = 10 ** np.nan_to_num(np.maximum(_DIGITS - 1 - size, needed), posinf=0).clip(0, 22)
    return np.round(values * scale) / scale + 0.0
