"""The user's columns, as far as a reader can take them in."""

import numpy as np

from clustune.clustering.given import Given
from clustune.clustering.result import Result
from clustune.data.columns.kind import Quantity
from clustune.data.columns.table import Column

_MOST_HEADINGS = 60  # of one kind


def shown_columns(
    result: Result, given: Given, most: int = _MOST_HEADINGS
) -> list[tuple[Column, list[str] | None]]:
    """The described ones first. Of many numbers, only the headings that set clusters apart."""
    portraits = result.portraits(result.current).values()
    ranked = [(rank, trait.column) for one in portraits for rank, trait in enumerate(one.traits)]
    telling = list(dict.fromkeys(name for _, name in sorted(ranked)))[:_MOST_HEADINGS]
    return [
        (column, telling if _is_wide(column, most) else None)
        for column in given.described + result.require_rows("a report").columns
    ]


def shown_cells(result: Result, given: Given, rows: np.ndarray) -> dict[str, list[str]]:
    cells: dict[str, list[str]] = {}
    for column, only in shown_columns(result, given):
        cells |= column.kind.shown(column.values[rows], only)
    return cells


def _is_wide(column: Column, most: int) -> bool:
    return isinstance(column.kind, Quantity) and len(column.kind.headings) > most
