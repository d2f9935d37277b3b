"""What the estimator is given beside the rows that it clusters, such as columns for `profile`."""

from typing import Any

import numpy as np
import pandas as pd

from clustune.data.columns.table import Column, to_table
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.errors import InputError


def aligned(other: Any, index: pd.Index) -> Any:
    """Rows go by position, unless `other` has the fitted rows' `index` in another order."""
    own = getattr(other, "index", None)
    if isinstance(own, pd.Index) and own.is_unique and index.is_unique and index.isin(own).all():
        is_numbered = own.equals(pd.RangeIndex(len(index)))  # and so says nothing of the rows
        return other if is_numbered else other.loc[index]
    return other


def described_columns(other: Any, index: pd.Index) -> list[Column]:
    if not isinstance(other, pd.DataFrame) and np.ndim(other) == 1:
        other = pd.Series(other, name=getattr(other, "name", None) or "other").to_frame()
    other = aligned(other, index)
    sheet = as_sheet(other)[0]
    if len(sheet.cells) != len(index):
        cause = f"there are {len(sheet.cells):,} other rows, and {len(index):,} were clustered"
        raise InputError(cause, "give the same rows")
    return to_table(sheet, Options(ids="certain" if len(sheet.names) > 1 else "none")).columns
