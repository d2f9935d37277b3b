"""Find the columns that name the rows."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from clustune.data.notation import as_text
from clustune.data.sheet import Sheet

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid)|index|idx|row ?(names?|number)?|unnamed: 0(\.\d)?|\.\.\.1)"
    r"|.*[a-z](Id|ID)"
)


def id_columns(sheet: Sheet, exempt: Collection[str]) -> list[str]:
    ids: list[str] = []
    for position, (name, column) in enumerate(sheet.cells.items()):
        # Where a file lists its features, only a column without repeats is suspect.
        if name in exempt or (sheet.declared and not column.is_unique):
            continue
        if name in sheet.ids or is_id(column, position == len(ids)):
            ids.append(name)
    return ids


def is_id(column: pd.Series, first: bool) -> bool:
    """Whether it names rows: by its heading or, if first, by counting or never repeating."""
    if _ID_NAME.fullmatch(str(column.name).strip()):
        # A measurement may be called "index"; an id has no fractions.
        return not as_text(column).str.fullmatch(r"-?\d+[.,]\d*[1-9]\d*").any()
    ends_in_id = str(column.name).strip().lower().endswith("id")
    if not (first or ends_in_id) or len(column) < 10:
        return False
    text = as_text(column)
    if ends_in_id and text.is_unique and text.str.fullmatch(r"\d+").all():
        return True
    if not first:
        return False
    if text.str.fullmatch(r"\d{1,15}").all():
        numbers = text.astype(int).to_numpy()
        return bool(np.array_equal(np.sort(numbers), numbers.min() + np.arange(len(numbers))))
    return text.is_unique and not text.str.contains(r"^\W*\d").any()
