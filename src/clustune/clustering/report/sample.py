"""The rows that the page holds: their cells, their places on the map, and their neighbours."""

import json
import math
import re
from typing import Any

import numpy as np
import pandas as pd

from clustune.clustering.given import Given
from clustune.clustering.report.cells import shown_columns
from clustune.clustering.result import Result
from clustune.core.matrix import dense
from clustune.core.thread_limits import thread_limits
from clustune.data.columns.categories import Categories
from clustune.data.columns.kind import Quantity
from clustune.data.columns.outcome import Outcome
from clustune.data.columns.table import Column
from clustune.data.notation import as_text
from clustune.kernels.nearest import nearest_among, neighbour_lists
from clustune.kernels.threads import in_parallel

_MOST_ROWS = 20_000
_MOST_IDS = 250_000  # Up to so many rows, the search finds the clusters of those that are not held.
_MOST_HEADINGS = 200  # of one kind
_MOST_BYTES = 5_000_000  # of cells; the plotting library takes as many
_BYTES_BESIDE_CELLS = 130  # for a row's places, clusters and neighbours
_MEASURED_ROWS = 200
_SHOWN_NEIGHBOURS = 5
_TICKS = 4
_PLAIN = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?")


def held_rows(result: Result, given: Given, needed: list[int]) -> tuple[np.ndarray, int]:
    """The `needed` ones, then the others of the map, then random ones; and how many are mapped."""
    rows = result.require_rows("a report")
    some = rows.shown[:_MEASURED_ROWS]
    cells = [columns_of(result, given, some), given.keys.iloc[some].to_numpy().tolist()]
    each = len(json.dumps(cells, separators=(",", ":"), ensure_ascii=False).encode()) / len(some)
    most = min(int(_MOST_BYTES / (each + _BYTES_BESIDE_CELLS)), _MOST_ROWS)
    # Rows that were drawn by weight are no fair sample, and must leave room for one.
    is_skewed = rows.table.weights is not None and most < len(rows.table)
    mapped = pd.unique(np.concatenate([np.array(needed, int), rows.shown]))[
        : most // (1 + is_skewed)
    ]
    others = _in_random_order(len(rows.table))[:most]
    return pd.unique(np.concatenate([mapped, others]))[:most], len(mapped)


def weights_of(result: Result, held: np.ndarray) -> list[float | None] | None:
    """A row counts only if it is in the random sample, and not just on the map."""
    if (weights := result.require_rows("a report").table.weights) is None:
        return None
    order = _in_random_order(len(weights))
    fair = order[np.logical_and.accumulate(np.isin(order, held))]
    return list(map(_compact, (weights[held] * np.isin(held, fair)).tolist()))


def others_of(result: Result, given: Given, held: np.ndarray) -> dict[str, Any] | None:
    """The ids and the parts of the rows that are not held, unless they are too many."""
    if len(given.keys) > _MOST_IDS:
        return None
    others = np.delete(np.arange(len(given.keys)), held)
    ids = given.keys.columns[1:] if given.keys.shape[1] > 1 else ["row"]
    return {
        "keys": {name: given.keys[name].iloc[others].tolist() for name in ids},
        "parts": result.require_rows("a report").parts[:, others].tolist(),
    }


def columns_of(result: Result, given: Given, held: np.ndarray) -> list[dict[str, Any]]:
    outcome = result.require_rows("a report").table.outcome
    found = [_outcome(outcome, held) | {"role": "outcome"}] if outcome else []
    for place, (column, only) in enumerate(shown_columns(result, given, _MOST_HEADINGS)):
        if outcome and column.kind.name == outcome.name:
            continue
        frame = (
            given.others if (is_described := place < len(given.described)) else given.sheet.cells
        )
        is_number = isinstance(column.kind, Quantity)
        for one in _numbers(column, only, held) if is_number else _words(column, held):
            if one["name"] in frame and one["kind"] != "text":
                one |= _as_written(one, frame[one["name"]].iloc[held])
            found.append(one | {"role": "described" if is_described else "clustered"})
    return found


def has_all_columns(result: Result, given: Given) -> bool:
    return all(only is None for _, only in shown_columns(result, given, _MOST_HEADINGS))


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


def _in_random_order(count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count)


def _in_square(places: np.ndarray, mapped: int) -> list[list[float]]:
    low, span = places[:mapped].min(axis=0), np.maximum(np.ptp(places[:mapped], axis=0), 1e-300)
    return ((places - low) / span).clip(0, 1).round(3).T.tolist()


def _numbers(column: Column, only: list[str] | None, held: np.ndarray) -> list[dict[str, Any]]:
    """Dates, amounts and the like also have their texts, and ticks for an axis."""
    kind, values, found = column.kind, column.values[held], []
    assert isinstance(kind, Quantity)
    for place, heading in enumerate(kind.headings):
        if only is None or heading in only:
            own = dense(values[:, [place]], heading)[:, 0]
            # Widened, a single's 0.1 would be 0.10000000149.
            numbers = (own.astype(str) if own.dtype == np.float32 else own).astype(float).tolist()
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


def _outcome(outcome: Outcome, held: np.ndarray) -> dict[str, Any]:
    values = outcome.values[held]
    if len(outcome.classes) > 1:
        texts = np.where(outcome.known[held], np.take(outcome.classes, values.argmax(axis=1)), "")
        return {"name": outcome.name, "kind": "category", "texts": texts.tolist()}
    name = ": ".join([outcome.name, *outcome.classes])
    return {"name": name, "kind": "number", "values": list(map(_compact, values[:, 0].tolist()))}


def _as_written(one: dict[str, Any], stored: pd.Series) -> dict[str, Any]:
    """The file's own cells, where they are not just what was read from them."""
    if stored.dtype.kind == "M":  # Described dates have been through a count of days.
        stored = stored.dt.round("ms").astype(str).where(stored.notna())
    cells = as_text(stored).to_numpy(object)
    if "ticks" in one:
        return {"texts": cells.tolist()}
    if "texts" in one:
        differ = cells != np.array(one["texts"], object)
    else:
        codes, distinct = pd.factorize(cells)
        numbers = np.array([float(cell) if _PLAIN.fullmatch(cell) else np.nan for cell in distinct])
        differ = (numbers[codes] != np.array(one["values"], float)) & (cells != "")
    return {"cells": dict(zip(np.flatnonzero(differ).tolist(), cells[differ], strict=True))}


def _compact(number: float) -> float | None:
    if not math.isfinite(number):
        return None
    return int(number) if number % 1 == 0 and abs(number) < 1e15 else number
