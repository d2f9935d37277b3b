"""What Python callers hand over, as the sheet that a file would give."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from clustune.core.costs import imported
from clustune.core.matrix import is_sparse
from clustune.data.formats.annotated import loaded, variables_sheet
from clustune.data.formats.arrow_types import plain_columns, to_frame
from clustune.data.formats.records import flat_sheet, record_frame
from clustune.data.options import Options
from clustune.data.sheet import Sheet, matrix_sheet
from clustune.errors import InputError


def is_anndata(X: Any) -> bool:
    return hasattr(type(X), "var_names")


def as_sheet(X: Any) -> tuple[Sheet, bool]:
    """Also whether its columns have names of their own."""
    if is_anndata(X):
        if (held := X.X) is None:
            raise InputError(
                "the AnnData has no X", "give one of its layers", "a matrix of its obsm"
            )
        return variables_sheet(_checked(loaded(held)), X.var, Options()), True
    if isinstance(X, pa.Table | pa.RecordBatch | pa.RecordBatchReader):
        X = to_frame(pa.table(X))
    elif hasattr(X, "columns") and hasattr(X, "to_pandas"):  # as polars has
        X = X.to_pandas()
    X = [X] if isinstance(X, str) else X
    has_fields = getattr(getattr(X, "dtype", None), "names", None)
    if isinstance(X, list) and X and isinstance(X[0], Mapping):
        X = record_frame(X)
    elif has_fields or (isinstance(X, Mapping) and not is_sparse(X)):
        X = pd.DataFrame(X)
    if not isinstance(X, pd.DataFrame | pd.Series):
        array = X if is_sparse(X) or isinstance(X, np.ndarray) else np.asarray(X, object)
        if array.dtype.kind not in "OUS" or not any(
            isinstance(v, str) or v is pd.NA for v in array.flat
        ):
            return matrix_sheet([_checked(X)]), False
        X = pd.Series(array, name="text") if array.ndim == 1 else pd.DataFrame(array)
    frame = plain_columns(pd.DataFrame(X).reset_index(drop=True))
    named = not isinstance(frame.columns, pd.RangeIndex)
    if frame.empty:
        raise InputError(f"X must have rows and columns, but its shape is {frame.shape}")
    return flat_sheet(Sheet(frame), Options()), named


def _checked(X: Any) -> Any:
    X = np.ma.filled(X.astype(float), np.nan) if np.ma.isMaskedArray(X) else X
    try:
        return imported("sklearn.utils").check_array(
            X,
            "csr",
            dtype=(np.float64, np.float32),
            ensure_all_finite="allow-nan",
            copy=is_sparse(X),
        )
    except ValueError as error:
        raise InputError(str(error)) from None
