"""Tables that come as records, whose values may be records too."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from clustune.core.size import check_size
from clustune.data.options import Options, folded
from clustune.data.sheet import Sheet, distinct_headings, with_headings
from clustune.errors import InputError, Note, Remark

_MANY_KEYS = 1000
_LEAST_FILLED = 0.01


def record_frame(records: Iterable[Mapping[Any, Any]], dtype: Any = None) -> pd.DataFrame:
    """A column for each key. Keys that are really values would fill the memory with gaps."""
    rows: list[Mapping[Any, Any]] = []
    keys: set[Any] = set()
    values = 0
    for record in records:
        rows.append(record)
        keys.update(record)
        values += len(record)
        check_size(len(rows), len(keys))
        if len(keys) > _MANY_KEYS and values < _LEAST_FILLED * len(rows) * len(keys):
            raise InputError(
                f"the first {len(rows):,} rows have {len(keys):,} different keys, and few of them "
                f"each, which is past the limit of {_MANY_KEYS:,} for so empty a table",
                "give every row the same keys",
            )
    return pd.DataFrame(rows, dtype=dtype)


def flat_sheet(sheet: Sheet, options: Options) -> Sheet:
    """The fields of a struct become columns such as `size.width`, unless an option names it."""
    named = (options.label, *options.drop, *options.text, *options.categories)
    notes: list[Note] = []
    frame = _unnested(sheet.cells, {folded(name) for name in named if name}, notes)
    frame = distinct_headings(with_headings(frame, map(str, frame.columns)), options, notes)
    return replace(sheet, cells=frame).noting(*notes)


def _unnested(frame: pd.DataFrame, whole: Collection[str], notes: list[Note]) -> pd.DataFrame:
    nested = [
        dtype.kind in "OV" and folded(name) not in whole and _holds_records(frame.iloc[:, place])
        for place, (name, dtype) in enumerate(zip(frame.columns, frame.dtypes, strict=True))
    ]
    if not any(nested):
        return frame
    parts = [frame.iloc[:, :0]]
    for (name, cells), is_nested in zip(frame.items(), nested, strict=True):
        if not is_nested:
            parts.append(cells)
            continue
        try:
            fields = record_frame(cell if isinstance(cell, Mapping) else {} for cell in cells)
        except InputError:
            notes.append(Remark("left out {}, whose objects have too many keys", [str(name)]))
        else:
            fields = fields.set_axis(frame.index).add_prefix(f"{name}.")
            parts.append(_unnested(fields, whole, notes))
    return pd.concat(parts, axis=1)


def _holds_records(cells: pd.Series) -> bool:
    if isinstance(cells.dtype, pd.StringDtype):
        return False
    given = cells.dropna()
    return len(given) > 0 and all(isinstance(cell, Mapping) for cell in given)
