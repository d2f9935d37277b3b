"""What the estimator is given beside the rows that it clusters, such as columns for `profile`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clustune.data.columns.table import Column, to_table
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.errors import InputError


def aligned(other: Any, index: pd.Index) -> Any:
    """Rows go by position, unless `other` has the fitted rows' `index` in another order."""
    own = getattr(other, "index", None)
    if isinstance(own, pd.Index) and own.is_unique and index.is_unique and index.isin(own).all():
        is_numbered = own.equals(pd.RangeIndex(len(index)))  # and so says nothing of the rows
        return other if is_numbered else other.loc[index]
    return other


def with_roles(
    sheet: Sheet, options: Options, X: Any, outcome: Any, weights: Any
) -> tuple[Sheet, Options]:
    """They become columns of the sheet, unless they name one."""
    names = {}
    for role, given in {"outcome": outcome, "weights": weights}.items():
        if given is None or isinstance(given, str):
            names[role] = given
            continue
        given = given.squeeze(axis=1) if isinstance(given, pd.DataFrame) else given
        if isinstance(X, pd.DataFrame | pd.Series):
            given = aligned(_with_gaps(given, X.index) if role == "outcome" else given, X.index)
        values = given.array if isinstance(given, pd.Series) else np.asarray(given)
        if values.shape != (len(sheet.cells),):
            cause = f"X has {len(sheet.cells)} rows, but the {role} has the shape {values.shape}"
            each = "line of the log" if options.per else "row"
            raise InputError(cause, f"give one value for each {each}, in one column")
        name = own if isinstance(own := getattr(given, "name", None), str) else role
        # A column of X that it was taken from is the same column, and is not clustered on.
        if name not in sheet.cells or not pd.Series(values).equals(
            sheet.cells[name].reset_index(drop=True)
        ):
            name = f"{name} (given)" if name in sheet.names else name
            sheet = replace(sheet, cells=sheet.cells.assign(**{name: values}))
        names[role] = name
    return sheet, replace(options, outcome=names["outcome"], weights=names["weights"])


def _with_gaps(outcome: Any, index: pd.Index) -> Any:
    """A Series may have only some of the rows, as after `dropna`."""
    if not isinstance(outcome, pd.Series) or len(outcome) >= len(index):
        return outcome
    own = outcome.index
    # One that is numbered from 0 may have lost its index, and so its rows.
    names_rows = own.is_unique and own.isin(index).all() and not own.equals(pd.RangeIndex(len(own)))
    return outcome.reindex(index) if names_rows else outcome


def described_columns(other: Any, index: pd.Index) -> list[Column]:
    if not isinstance(other, pd.DataFrame) and np.ndim(other) == 1:
        other = pd.Series(other, name=getattr(other, "name", None) or "other").to_frame()
    other = aligned(other, index)
    sheet = as_sheet(other)[0]
    if len(sheet.cells) != len(index):
        cause = f"there are {len(sheet.cells):,} other rows, and {len(index):,} were clustered"
        raise InputError(cause, "give the same rows")
    return to_table(sheet, Options(ids="certain" if len(sheet.names) > 1 else "none")).columns
