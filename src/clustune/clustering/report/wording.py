"""What the terminal and the page both say."""

import math
import shlex
from pathlib import Path

import numpy as np
import pandas as pd

from clustune.clustering.clusters import Grouping
from clustune.clustering.given import Given
from clustune.clustering.result import Result
from clustune.clustering.rows import members_of, profile
from clustune.data.columns.categories import Categories
from clustune.data.columns.cycles import Cycle
from clustune.data.columns.dates import Dates
from clustune.data.columns.kind import Quantity
from clustune.data.columns.table import Column

_STABLE, _FAIR = 0.75, 0.6  # Hennig's bounds for a mean Jaccard index
_MOST_FIGURES = 6
_MOST_CATEGORIES = 3  # of one column, for one cluster
_DIGITS = 3


def firmness(stability: float) -> str:
    if math.isnan(stability):
        return "a cut"
    return "stable" if stability >= _STABLE else "fair" if stability >= _FAIR else "shaky"


def headline(result: Result, grouping: Grouping) -> str:
    count, rows = len(grouping.numbers), result.model.require_search("a report").rows
    return f"{count} cluster{'s' * (count != 1)} in {rows:,} rows"


def alarms(result: Result, grouping: Grouping) -> list[str]:
    found = []
    if column := result.sole_column(grouping):
        found.append(
            f"One column, {column!r}, explains these clusters by itself. "
            "To see what else groups the rows, name it in --describe."
        )
    if not result.model.require_search("a report").has_structure:
        found.append(
            "No real structure: these rows look like one cloud, with no clear gap between groups. "
            "The clusters below only cut it into convenient parts."
        )
    return found


def command(verb: str, folder: Path) -> str:
    return f"clustune {verb} {shlex.quote(str(folder))}"


def figures(result: Result, given: Given, grouping: Grouping) -> dict[int, list[str]]:
    """For each cluster, how it stands on the described columns."""
    labels = result.labels(grouping)
    found: dict[str, list[str]] = {}
    for column in given.described:
        found |= _figures(column, labels, grouping.numbers)
    lists = list(found.values())[:_MOST_FIGURES]
    return {number: [one[at] for one in lists] for at, number in enumerate(grouping.numbers)}


def _figures(column: Column, labels: np.ndarray, numbers: list[int]) -> dict[str, list[str]]:
    if isinstance(kind := column.kind, Categories):
        own = kind.shares(column.values, members_of(labels, numbers))
        overall = kind.shares(column.values, members_of(0 * labels, [0])).iloc[0].to_numpy()
        return {kind.name: [f"{kind.name}: {_telling(row, overall)}" for _, row in own.iterrows()]}
    own, overall = profile([column], labels, numbers), profile([column], 0 * labels, [0]).iloc[0]
    if not isinstance(kind, Quantity) or isinstance(kind, Cycle | Dates):
        return {name: [f"{name} {value}" for value in own[name].astype(str)] for name in own}
    found = {}
    for heading, values in zip(kind.headings[:_MOST_FIGURES], column.values.T, strict=False):
        is_flag = np.isin(values[~np.isnan(values)], (0, 1)).all()
        *means, usual = (
            "missing"
            if np.isnan(mean)
            else f"{mean:.1%}"
            if is_flag
            else kind.written(mean, _DIGITS)
            for mean in (*own[heading], overall[heading])
        )
        found[heading] = [
            f"{'mean ' * (not is_flag)}{heading} {m} (all rows {usual})" for m in means
        ]
    return found


def _telling(shares: pd.Series, overall: np.ndarray) -> str:
    """The categories that a cluster has most of, beyond all rows, until they make half of it."""
    own = shares.to_numpy()
    if len(own) == 2:  # Of a yes and a no, the rarer is the news.
        return f"{shares.index[1]} {_percent(own[1])} (all rows {_percent(overall[1])})"
    best = np.lexsort([-own, overall - own])[:_MOST_CATEGORIES]
    best = best[(own[best].cumsum() - own[best] < 0.5) & (own[best] >= overall[best])]
    said = [f"{shares.index[p]} {_percent(own[p])} (all rows {_percent(overall[p])})" for p in best]
    rest = 1 - own[best].sum()
    return ", ".join(said + [f"other {_percent(rest)}"] * bool(len(best) > 1 and rest > 1e-9))


def _percent(share: float) -> str:
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"
