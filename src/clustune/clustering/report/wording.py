"""What the terminal and the page both say."""

import math
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from clustune.clustering.clusters import Grouping
from clustune.clustering.given import Given
from clustune.clustering.report.figures import (
    MOST_FIGURES,
    Figure,
    Tally,
    described_columns,
    outcome_figures,
)
from clustune.clustering.result import Result
from clustune.clustering.rows import profile
from clustune.data.columns.categories import Categories
from clustune.data.columns.dates import Dates

_STABLE, _FAIR = 0.75, 0.6  # Hennig's bounds for a mean Jaccard index
_MOST_CATEGORIES = 3  # of one column, for one cluster
_DIGITS = 3


def firmness(stability: float) -> str:
    if math.isnan(stability):
        return "a cut"
    return "stable" if stability >= _STABLE else "fair" if stability >= _FAIR else "shaky"


def headline(result: Result, grouping: Grouping) -> str:
    count, rows = len(grouping.numbers), result.model.require_search("a report").rows
    return f"{count} cluster{'s' * (count != 1)} in {rows:,} rows"


def nothing_found(result: Result) -> list[str]:
    if not (outcome := result.model.outcome) or outcome.found:
        return []
    return [
        f"Nothing was found for {outcome.name!r}: on these rows, no column clearly predicts it. "
        "These are only the usual clusters."
    ]


def how_counted(result: Result, given: Given) -> list[str]:
    """What a reader must know of the figures."""
    model, said = result.model, []
    if model.require_search("a report").weight:
        by = f" by {name!r}" if (name := model.reading.get("weights")) else ""
        said.append(f"All sizes, shares and means are weighted{by}.")
    if model.outcome and model.outcome.found:
        said.append(
            f"{model.outcome.name!r} is measured on rows that did not shape the clusters, "
            "so a group-by on clusters.csv will look somewhat better."
        )
    if model.outcome or given.described:
        said.append("A range is a 95% interval.")
    return said


def alarms(result: Result, grouping: Grouping) -> list[str]:
    found = []
    if column := result.sole_column(grouping):
        advice = "To see what else groups the rows, name it in --describe."
        if (outcome := result.model.outcome) and outcome.found:
            advice = f"Unless it is known before {outcome.name!r} is, name it in --drop."
        found.append(f"One column, {column!r}, explains these clusters by itself. {advice}")
    if not result.model.require_search("a report").has_structure:
        found.append(
            "No real structure: these rows look like one cloud, with no clear gap between groups. "
            "The clusters below only cut it into convenient parts."
        )
    return found


def command(verb: str, folder: Path) -> str:
    return f"clustune {verb} {shlex.quote(str(folder))}"


def sentences(result: Result, given: Given, grouping: Grouping) -> dict[int, list[str]]:
    """For each cluster, how it stands on the outcome and on the described columns."""
    found = [_standing(one) for one in outcome_figures(result, grouping)[:MOST_FIGURES]]
    most, tally = len(found) + MOST_FIGURES, Tally(result, grouping)
    for column in described_columns(result, given):
        if not (figures := tally.of(column)):
            weights = result.require_rows("a report").table.weights
            own = profile([column], result.labels(grouping), grouping.numbers, weights)
            found += [[f"{name} {value or 'none'}" for value in own[name]] for name in own]
        elif isinstance(column.kind, Categories) and len(figures) > 1:
            found.append(_telling(column.kind.name, figures))
        else:
            found += map(_standing, figures)
    return {number: [one[at] for one in found[:most]] for at, number in enumerate(grouping.numbers)}


def _standing(figure: Figure) -> list[str]:
    *own, overall = figure.estimates()
    write = (
        _exact_percent if (kind := figure.kind) is None else partial(kind.written, digits=_DIGITS)
    )
    if isinstance(kind, Dates):  # Few rows give an interval that no calendar has.
        own = [estimate * (1, np.nan, np.nan) for estimate in own]
    start = f"{'mean ' * bool(kind)}{figure.heading}"
    return [f"{start} {_against(estimate, overall[0], write)}" for estimate in own]


def _against(estimate: np.ndarray, overall: float, write: Callable[[float], str]) -> str:
    mean, low, high, usual = ("none" if np.isnan(v) else write(v) for v in (*estimate, overall))
    # Rows that happen to be equal give no measure of how others may differ.
    interval = f"{low} to {high}; " * bool(estimate[1] < estimate[2])
    return f"{mean} ({interval}all rows {usual})"


def _telling(name: str, figures: list[Figure]) -> list[str]:
    """The categories that a cluster has most of, beyond all rows, until they make half of it."""
    *clusters, whole = np.stack([figure.estimates() for figure in figures], axis=1)
    levels = [figure.heading.removeprefix(f"{name}: ") for figure in figures]
    overall, found = whole[:, 0], []
    for estimates in clusters:
        own = estimates[:, 0]
        best = np.lexsort([-own, overall - own])[:_MOST_CATEGORIES]
        best = best[(own[best].cumsum() - own[best] < 0.5) & (own[best] >= overall[best])]
        said = [f"{levels[at]} {_against(estimates[at], overall[at], _percent)}" for at in best]
        rest = 1 - own[best].sum()
        said += [f"other {_percent(rest)}"] * bool(len(best) > 1 and rest > 1e-9)
        found.append(f"{name}: {', '.join(said) or 'none'}")
    return found


def _percent(share: float) -> str:
    return "<1%" if 1e-12 < share <= 0.005 else f"{abs(share):.0%}"


def _exact_percent(share: float) -> str:
    return f"{100 * share:.2g}%" if 1e-12 < share < 0.001 else f"{abs(share):.1%}"
