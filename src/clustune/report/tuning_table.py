"""The page's table on ease of tuning, in which every column says what it means."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from clustune.core.findings import Assessment
from clustune.report.words import tries

_NOTHING = "none"


@dataclass(frozen=True)
class _Column:
    heading: str
    meaning: str
    cell: Callable[[Assessment], str | None]


def tuning_table(assessments: list[Assessment], metric: str, max_t: int) -> dict[str, Any]:
    """For the methods on one dataset. A column that none of them fills is left out."""
    columns = [c for c in _columns(metric, max_t) if any(map(c.cell, assessments))]
    return {
        "columns": [{"heading": c.heading, "meaning": c.meaning} for c in columns],
        "rows": [
            [found.method, *(column.cell(found) or _NOTHING for column in columns)]
            for found in assessments
        ],
    }


def _columns(metric: str, max_t: int) -> list[_Column]:
    return [
        _Column("At defaults", f"The {metric} with no tuning.", _at_defaults),
        _Column(
            "One try",
            f"The expected {metric} of one random try.",
            lambda found: f"{found.ease.eom_1:.3f}",
        ),
        _Column(
            f"Best of {max_t}",
            f"The expected best {metric} of {tries(max_t, 'random')}.",
            lambda found: f"{found.ease.eom_max_t:.3f}",
        ),
        _Column(
            "Tries to come within 5%",
            "The random tries that come within 5% of its best random try, with 90% probability.",
            lambda found: f"{found.ease.tries_for_best:,}",
        ),
        _Column(
            "Degenerate",
            "The share of tries that gave one cluster or only noise. "
            "Many of them mean that the range suits this data badly.",
            lambda found: f"{found.ease.degenerate:.0%}",
        ),
        _Column(
            "Best selector",
            f"The index that picks the best try without labels, and the {metric} of its pick.",
            _best_selector,
        ),
        _Column(
            "Labels for 90%",
            "The labelled rows that it takes to recover 90% of what tuning can gain.",
            _labels_needed,
        ),
        _Column(
            "Best tries have",
            "The knobs whose best values crowd an end of their range; a wider one may do better.",
            lambda found: ", ".join(found.ease.at_bounds),
        ),
    ]


def _at_defaults(found: Assessment) -> str | None:
    return None if found.default_score is None else f"{found.default_score:.3f}"


def _best_selector(found: Assessment) -> str | None:
    picks = found.selecting
    if not picks or not picks.best_index:
        return None
    return f"{picks.best_index} ({picks.expected[picks.best_index][-1]:.3f})"


def _labels_needed(found: Assessment) -> str | None:
    picks = found.selecting
    if not picks or not picks.most_labels:
        return None
    return f"over {picks.most_labels}" if picks.labels_needed is None else str(picks.labels_needed)
