"""A random order of the rows that follows from what they hold, and not from where they stand."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clustune.core.matrix import Matrix, is_sparse
from clustune.data.columns.categories import Categories
from clustune.data.columns.kind import Quantity
from clustune.data.columns.table import Column, Table

_VALUES_AT_ONCE = 4_000_000
_FEW_PATTERNS, _MOST_REPEATS = 50, 20_000
_GAP = -1.618  # stands for a missing value, beyond any scaled one


def are_repeats(table: Table) -> bool:
    """Whether its rows are a few patterns with their counts, which are then spelt out."""
    counts = table.weights
    if counts is None or counts.dtype.kind != "i":
        return False
    return bool(np.count_nonzero(counts) <= _FEW_PATTERNS and counts.sum() <= _MOST_REPEATS)


def shuffled(table: Table, random: np.random.Generator) -> np.ndarray:
    """The same rows in any order, and in any units, come out in the same order.

    They are first sorted along a fixed random direction, on which only equal rows tie.
    """
    if are_repeats(table):
        rows = np.repeat(np.arange(len(table)), table.row_weights)
        return rows[shuffled(replace(table.take(rows), weights=None), random)]
    directions, position = np.random.default_rng(0), np.zeros(len(table))
    for column in table.columns:
        X = _as_numbers(column)
        position += _along(X, directions.uniform(1, 2, X.shape[1]))
    classes = [] if table.classes is None else [table.classes]
    return np.lexsort([*classes, position])[random.permutation(len(table))]


def _as_numbers(column: Column) -> Matrix:
    if isinstance(column.kind, Quantity):
        return column.values
    kind, values = column.kind, column.values
    texts = kind.texts(values) if isinstance(kind, Categories) else values
    return pd.factorize(texts, sort=True)[0].astype(float)[:, None]


def _along(X: Matrix, direction: np.ndarray) -> np.ndarray:
    if is_sparse(X):
        sizes = np.zeros(X.shape[1])
        np.fmax.at(sizes, X.indices, np.abs(X.data))
        X = X.astype(float)
        X.data = _scaled(X.data, sizes[X.indices])
        return X @ direction
    sizes = np.fmax(np.fmax.reduce(X, axis=0), -np.fmin.reduce(X, axis=0))
    parts = np.array_split(X, X.size // _VALUES_AT_ONCE + 1)
    return np.concatenate([_scaled(part, sizes) @ direction for part in parts])


def _scaled(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values / np.where(sizes > 0, sizes, 1), copy=False, nan=_GAP)
