"""Arrow's tables and columns, in types that pandas can work with."""

import json

import pandas as pd
import pyarrow as pa


def to_frame(table: pa.Table) -> pd.DataFrame:
    schema = pa.schema(field.with_type(_without_views(field.type)) for field in table.schema)
    if saved := table.schema.pandas_metadata:
        for column in saved["columns"]:
            # pandas records such dtypes as `struct<x: double>[pyarrow]`, but cannot read them back.
            if str(column["numpy_type"]).endswith((">[pyarrow]", "_view[pyarrow]")):
                column["numpy_type"] = "object"
        schema = schema.with_metadata({"pandas": json.dumps(saved)})
    return table.cast(schema).to_pandas()


def plain_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The same frame, with its columns of views replaced."""
    for place, dtype in enumerate(frame.dtypes):
        kind = dtype.pyarrow_dtype if isinstance(dtype, pd.ArrowDtype) else None
        if kind is not None and _without_views(kind) != kind:
            table = pa.table({"cells": frame.iloc[:, place]})
            frame.isetitem(place, to_frame(table)["cells"].array)
    return frame


def _without_views(kind: pa.DataType) -> pa.DataType:
    """polars and DuckDB hold text as views, which Arrow can neither filter nor nest in pandas."""
    if pa.types.is_string_view(kind):
        return pa.large_string()
    if pa.types.is_binary_view(kind):
        return pa.large_binary()
    if pa.types.is_struct(kind):
        return pa.struct(field.with_type(_without_views(field.type)) for field in kind)
    is_list = isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
    if is_list and (inner := _without_views(kind.value_type)) != kind.value_type:
        return pa.large_list(inner)
    return kind
