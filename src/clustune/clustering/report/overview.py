"""Gather what the report of one clustering shows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from clustune.clustering.clusters import Clustering
from clustune.clustering.fitting import Fit
from clustune.data.columns.kind import Quantity
from clustune.data.columns.table import Table
from clustune.picking.geometry import NEIGHBOURS, Cloud
from clustune.picking.views import apply

_MOST_NUMBERS = 12


@dataclass(frozen=True)
class Overview:
    """All that a report shows."""

    clusterings: list[Clustering]  # the pick, then its alternatives
    has_structure: bool  # whether the rows fall into groups, rather than being one cloud
    kind: str
    tries: int
    notes: list[str]
    shown: np.ndarray  # the rows on the map
    names: list[str]  # of those
    maps: dict[str, np.ndarray]  # their places in the unit square, by representation
    axes: list[str]  # if those are the table's own two columns
    headings: list[str]
    cells: dict[int, list[str]]  # of the typical rows


def overview(fit: Fit, table: Table, keys: pd.Series, notes: list[str]) -> Overview:
    """`keys` are the rows' ids or numbers."""
    X, maps = fit.model.coding.encode(table.take(fit.shown)).X, {}
    numbers = [heading for kind in fit.model.coding.quantities for heading in kind.features]
    plain = (
        fit.pool.kind == "few dimensions"
        and not len(fit.model.rare)
        and len(numbers) == X.shape[1] == 2
    )
    for one, (at, _) in zip(fit.clusterings, fit.model.places, strict=True):
        if (view := one.params["representation"]) not in maps:
            points = X if plain else _laid_out(apply(fit.model.assigners[at].operations, X))
            points = np.column_stack([points, np.zeros(len(points))])[:, :2]
            maps[view] = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-300)
    clusters = [cluster for one in fit.clusterings for cluster in one.clusters]
    typical = sorted({row for cluster in clusters for row in cluster.typical})
    cells = {keys.name: keys.iloc[typical].astype(str).tolist()}
    cells |= _cells(table.take(np.array(typical)), fit.clusterings[0])
    return Overview(
        fit.clusterings,
        fit.has_structure,
        fit.pool.kind,
        len(fit.pool.candidates),
        notes,
        fit.shown,
        [f"{keys.name} {key}" for key in keys.iloc[fit.shown]],
        maps,
        numbers if plain else [],
        list(map(str, cells)),
        dict(zip(typical, map(list, zip(*cells.values(), strict=True)), strict=True)),
    )


def _laid_out(points: np.ndarray) -> np.ndarray:
    with threadpool_limits(1):
        cloud = Cloud(points)
        return cloud.layout(cloud.graph(NEIGHBOURS), np.random.default_rng(0), 2, 300).astype(float)


def _cells(rows: Table, pick: Clustering) -> dict[str, list[str]]:
    """Of many numbers, only those that set the pick's clusters apart."""
    ranked = [(rank, t.column) for one in pick.clusters for rank, t in enumerate(one.traits)]
    telling = list(dict.fromkeys(name for _, name in sorted(ranked)))[:_MOST_NUMBERS]
    cells: dict[str, list[str]] = {}
    for column in rows.columns:
        many = isinstance(column.kind, Quantity) and len(column.kind.headings) > _MOST_NUMBERS
        cells |= column.kind.shown(column.values, telling if many else None)
    return cells
