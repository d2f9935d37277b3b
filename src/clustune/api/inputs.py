"""What Python callers hand over, in the forms that a study has."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clustune.api.callers import InMemory
from clustune.core.dataset import Dataset
from clustune.core.matrix import Matrix, as_floats, places_where
from clustune.core.plugins import register
from clustune.data.formats.objects import as_sheet, is_anndata
from clustune.errors import InputError, worded


def as_dataset(X: Any) -> Dataset:
    """Its gaps are still NaN."""
    if not is_anndata(X):
        return Dataset(_as_numbers(X))
    sheet, _ = as_sheet(X)
    matrix = _as_numbers(sheet.block.X if sheet.block else sheet.cells)
    return Dataset(matrix, notes=tuple(worded(sheet.notes, InMemory())))


def with_gaps_filled(data: Dataset) -> Dataset:
    """As under a study's `missing: impute`."""
    from sklearn.impute import SimpleImputer

    columns = places_where(np.isnan, data.X)[1]
    if not len(columns):
        return data
    if (empty := np.bincount(columns) == data.X.shape[0]).any():
        raise InputError(f"X[:, {empty.argmax()}] holds no value; drop that column")
    note = f"imputed {len(columns):,} values with their column's median"
    X = as_floats(SimpleImputer(strategy="median").fit_transform(data.X))
    return replace(data, X=X, notes=(*data.notes, note))


def row_names(X: Any, rows: int) -> pd.Index:
    if is_anndata(X):
        return X.obs_names
    return X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(rows)


def as_matrix(X: Any) -> Matrix:
    _refuse(np.isnan, matrix := _as_numbers(X))
    return matrix


def _as_numbers(X: Any) -> Matrix:
    try:
        if np.iscomplexobj(X):
            raise ValueError("these are complex; use their real and imaginary parts as columns")
        masked = np.ma.isMaskedArray(X)
        matrix = as_floats(np.ma.filled(X.astype(float), np.nan) if masked else X)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"X must hold real numbers only ({error}); encode or drop the rest"
        ) from None
    if matrix.ndim != 2 or not all(matrix.shape):
        raise InputError(f"X must have rows and columns, but its shape is {matrix.shape}")
    _refuse(np.isinf, matrix)
    return matrix


def _refuse(is_wrong: np.ufunc, X: Matrix) -> None:
    for row, column in zip(*places_where(is_wrong, X), strict=True):
        raise InputError(f"X[{row}, {column}] is {X[row, column]}; impute or drop such values")


def as_classes(y: Any, rows: int, partial: bool) -> np.ndarray:
    classes = np.ravel(y)
    if len(classes) != rows:
        raise InputError(f"X has {rows} rows but y has {len(classes)} labels")
    if (missing := pd.isna(classes)).any() and not partial:
        raise InputError(
            f"y[{missing.argmax()}] is missing; leave such rows out, or pass partial_labels=True"
        )
    if missing.any() and (~missing).sum() < 3:
        raise InputError("y has fewer than 3 labels; add some, or give no y")
    return np.where(missing, "", classes.astype(str))


def is_code(value: Any) -> bool:
    return callable(value) or hasattr(value, "fit")


def as_settings(given: dict[str, Any]) -> dict[str, Any]:
    """Plain values: numpy's become Python's, and code becomes a reference to it."""

    def named(method: Any) -> Any:
        entry = {"algorithm": method} if is_code(method) else method
        if isinstance(entry, dict) and is_code(entry.get("algorithm")):
            return {"name": register(entry["algorithm"]).rpartition(":")[2]} | entry
        return entry

    def plain(value: Any) -> Any:
        if not (is_code(value) or hasattr(value, "tolist")):
            raise InputError(f"{value!r} is not a plain value; give a number, text, or a list")
        return register(value) if is_code(value) else value.tolist()

    methods = given["methods"]
    methods = [
        named(m) for m in (methods if isinstance(methods, list | tuple | np.ndarray) else [methods])
    ]
    for entry in (m for m in methods if isinstance(m, dict)):
        for name, value in (entry.get("fixed") or {}).items():
            if is_code(value):
                raise InputError(f"fixed.{name} must be a plain value; set it on an estimator")
    return json.loads(json.dumps(given | {"methods": methods}, sort_keys=True, default=plain))
