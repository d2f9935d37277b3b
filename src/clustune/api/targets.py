"""The classes that the estimator is given, as `known` or as `y`."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from clustune.data.columns.table import Table
from clustune.data.notation import as_text
from clustune.errors import InputError, Rank, Remark

_UNKNOWN = ["", "nan", "-1", "-1.0"]


def with_classes(table: Table, y: Any, known: Any) -> Table:
    """A pipeline hands its target to every step, so `y` guides only if most rows lack a class."""
    if known is not None:
        classes, measured = _classes(known, "known", len(table))
        if len(classes) > len(table):
            raise InputError("known has several columns", "give one class for each row")
        return _guided(table, classes, measured, "known")
    if y is None:
        return table
    classes, measured = _classes(y, "y", len(table))
    if len(classes) > len(table) or 2 * (classes == "").sum() <= len(table):
        said = "ignored y, as it may be a pipeline's target; to guide the pick, pass it as known="
        said += "; for segments that differ in it, as outcome="
        return replace(table, notes=[*table.notes, Remark(said, rank=Rank.CHANGES)])
    return _guided(table, classes, measured, "y")


def _guided(table: Table, classes: np.ndarray, measured: bool, name: str) -> Table:
    if measured:
        raise InputError(f"{name} holds measurements, not classes", "give classes", f"no {name}")
    said = f"the classes of {(classes != '').sum():,} rows in {name} guided the pick"
    return replace(table, classes=classes, notes=[*table.notes, Remark(said, rank=Rank.CHANGES)])


def _classes(given: Any, name: str, rows: int) -> tuple[np.ndarray, bool]:
    """As text, which is empty where a class is unknown; and whether they are measurements."""
    values = np.asarray(given, object)
    if values.ndim == 0 or len(values) != rows:
        cause = f"X has {rows} rows but {name} has {len(np.atleast_1d(values))}"
        raise InputError(cause, "mark unknown classes with -1")
    codes, distinct = pd.factorize(values.ravel())
    names = as_text(pd.Series(distinct, dtype=object))
    numbers = np.array([value for value in distinct if isinstance(value, Real)], float)
    fractional = 2 * (numbers % 1 != 0).sum() > len(distinct)
    signed = fractional or (numbers < -1).any() or set(names.str.removesuffix(".0")) == {"-1", "1"}
    unknown = names.isin(_UNKNOWN[:2] if signed else _UNKNOWN)
    classes = np.append(names.mask(unknown, "").to_numpy(str), "")[codes]
    return classes, bool(fractional and 2 * len(distinct) > (codes >= 0).sum())
