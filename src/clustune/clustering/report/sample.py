"""The rows that the page holds: their cells, their places on the map, and their neighbours."""

from typing import Any

import numpy as np
import pandas as pd

from clustune.clustering.given import Given
from clustune.clustering.report.cells import shown_cells, shown_columns
from clustune.clustering.result import Result
from clustune.core.matrix import dense
from clustune.core.thread_limits import thread_limits
from clustune.data.columns.categories import Categories
from clustune.data.columns.kind import Quantity
from clustune.data.columns.table import Column
from clustune.kernels.nearest import nearest_among, neighbour_lists
from clustune.kernels.threads import in_parallel

_MOST_ROWS = 20_000
_MOST_BYTES = 5_000_000  # of cells; the plotting library takes as many
_BYTES_BESIDE_CELLS = 130  # for a row's places, clusters and neighbours
_MEASURED_ROWS = 200
_SHOWN_NEIGHBOURS = 5
_DIGITS = 7
_TICKS = 4


def held_rows(result: Result, given: Given, needed: list[int]) -> tuple[np.ndarray, int]:
    """The `needed` ones, then the others of the map, then random ones; and how many are mapped."""
    rows = result.require_rows("a report")
    some = rows.shown[:_MEASURED_ROWS]
    keys = given.keys.iloc[some].astype(str)
    cells = [*shown_cells(result, given, some).values(), *(keys[name] for name in keys)]
    each = sum(len(cell.encode()) + 3 for column in cells for cell in column) / len(some)
    most = min(int(_MOST_BYTES / (each + _BYTES_BESIDE_CELLS)), _MOST_ROWS)
    mapped = pd.unique(np.concatenate([np.array(needed, int), rows.shown]))[:most]
    others = np.random.default_rng(0).permutation(len(rows.table))[:most]
    return pd.unique(np.concatenate([mapped, others]))[:most], len(mapped)


def columns_of(result: Result, given: Given, held: np.ndarray) -> list[dict[str, Any]]:
    found = []
    for place, (column, only) in enumerate(shown_columns(result, given)):
        own = (
            _numbers(column, only, held)
            if isinstance(column.kind, Quantity)
            else _words(column, held)
        )
        found += [one | {"described": place < len(given.described)} for one in own]
    return found


def maps_of(result: Result, held: np.ndarray, mapped: int) -> tuple[dict[int, Any], list[str]]:
    """Places in the unit square, by assigner; and the axes, if those are two columns."""
    rows, model = result.require_rows("a map"), result.model
    views = {one.assigner: which for which, one in enumerate(model.clusterings)}
    X = rows.placing.encoded.X
    numbers = [heading for kind in model.coding.quantities for heading in kind.features]
    if len(set(numbers)) == X.shape[1] == 2 and not len(model.rare):
        return dict.fromkeys(views, _in_square(dense(X[held], "a map"), mapped)), numbers

    spots = np.full(len(rows.table), -1)
    spots[rows.shown] = np.arange(len(rows.shown))
    unmapped = held[spots[held] < 0]

    def placed(which: int) -> list[list[float]]:
        """A row that was not laid out lies where its nearest does."""
        own = spots.copy()
        if len(unmapped):
            points = rows.points(which, unmapped), rows.points(which, rows.shown)
            own[unmapped] = nearest_among(*points, 1)["neighbours"][:, 0]
        return _in_square(rows.map_of(which)[own[held]].astype(float), mapped)

    with thread_limits(1):
        return dict(zip(views, in_parallel(placed, views.values(), rows.threads), strict=True)), []


def neighbours_of(result: Result, held: np.ndarray) -> list[list[int]]:
    rows = result.require_rows("neighbours")
    points = rows.points(result.current.which, held)
    with thread_limits(1):
        return neighbour_lists(points, rows.threads, _SHOWN_NEIGHBOURS)["neighbours"].tolist()


def _in_square(places: np.ndarray, mapped: int) -> list[list[float]]:
    low, span = places[:mapped].min(axis=0), np.maximum(np.ptp(places[:mapped], axis=0), 1e-300)
    return ((places - low) / span).clip(0, 1).round(3).T.tolist()


def _numbers(column: Column, only: list[str] | None, held: np.ndarray) -> list[dict[str, Any]]:
    """Dates, amounts and the like also have their texts, and ticks for an axis."""
    kind, values, found = column.kind, column.values[held], []
    assert isinstance(kind, Quantity)
    for place, heading in enumerate(kind.headings):
        if only is None or heading in only:
            numbers = dense(values[:, [place]], heading)[:, 0].tolist()
            one: dict[str, Any] = {"name": heading, "kind": "number"}
            one["values"] = list(map(_compact, numbers))
            if type(kind).written is not Quantity.written and not np.isnan(numbers).all():
                ticks = np.linspace(np.nanmin(numbers), np.nanmax(numbers), _TICKS).tolist()
                one["ticks"] = [ticks, [kind.written(tick, 3) for tick in ticks]]
                one["texts"] = kind.shown(values, [heading])[heading]
            found.append(one)
    return found


def _words(column: Column, held: np.ndarray) -> list[dict[str, Any]]:
    sort = "category" if isinstance(column.kind, Categories) else "text"
    cells = column.kind.shown(column.values[held], None)
    return [{"name": name, "kind": sort, "texts": texts} for name, texts in cells.items()]


def _compact(number: float) -> float | None:
    if np.isnan(number):
        return None
    return int(number) if number % 1 == 0 and abs(number) < 1e15 else float(f"{number:.{_DIGITS}g}")
