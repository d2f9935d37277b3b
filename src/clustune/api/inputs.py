"""What Python callers hand over, in the forms that a study has."""

import json
from typing import Any

import numpy as np
import pandas as pd

from clustune.api.callers import InMemory
from clustune.core.dataset import Dataset
from clustune.core.matrix import Matrix, as_floats, first_non_finite
from clustune.core.plugins import register
from clustune.data.formats.objects import as_sheet, is_anndata
from clustune.errors import InputError, worded


def as_dataset(X: Any) -> Dataset:
    if not is_anndata(X):
        return Dataset(as_matrix(X))
    sheet, _ = as_sheet(X)
    matrix = as_matrix(sheet.block.X if sheet.block else sheet.cells)
    return Dataset(matrix, notes=tuple(worded(sheet.notes, InMemory())))


def row_names(X: Any, rows: int) -> pd.Index:
    if is_anndata(X):
        return X.obs_names
    return X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(rows)


def as_matrix(X: Any) -> Matrix:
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
    if place := first_non_finite(matrix):
        row, column = place
        raise InputError(f"X[{row}, {column}] is {matrix[row, column]}; impute or drop such values")
    return matrix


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
