"""The `y` that the estimator is given."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from clustune.data.columns.table import Table
from clustune.data.notation import as_text
from clustune.errors import InputError

_UNKNOWN = ["", "nan", "-1", "-1.0"]


def with_classes(table: Table, y: Any) -> Table:
    """A pipeline hands its target to every step, so only a `y` with unknown classes is used."""
    values = np.asarray(y, object)
    if values.ndim == 0 or len(values) != len(table):
        cause = f"X has {len(table)} rows but y has {len(np.atleast_1d(values))}"
        raise InputError(cause, "mark unknown classes with -1")
    codes, distinct = pd.factorize(values.ravel())
    names = as_text(pd.Series(distinct, dtype=object))
    numbers = np.array([value for value in distinct if isinstance(value, Real)], float)
    measured = 2 * (numbers % 1 != 0).sum() > len(distinct)
    signed = measured or (numbers < -1).any() or set(names.str.removesuffix(".0")) == {"-1", "1"}
    unknown = names.isin(_UNKNOWN[:2] if signed else _UNKNOWN)
    classes = np.append(names.mask(unknown, "").to_numpy(str), "")[codes]
    if values.size > len(table) or (classes != "").all():
        note = "ignored y, which is complete; to guide the pick, give the classes of some rows only"
        return replace(table, notes=[*table.notes, note])
    if measured and 2 * len(distinct) > (codes >= 0).sum():
        raise InputError("y holds measurements, not classes", "give classes", "no y")
    return replace(table, classes=classes)
