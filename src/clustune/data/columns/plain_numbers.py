"""Read all columns of plain numbers together. A call to pandas for each would take far longer."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clustune.data.notation import MISSING, PLAIN, TEXT

_CELLS_AT_ONCE = 1_000_000
_FIRST_ROWS = 20  # which rule most other columns out
_PADDED = r"^0\d\d+$"  # as a code may be
_GROUPED = r"^[-+]?[1-9]\d{0,2}\.\d{3}$"


class PlainColumn(NamedTuple):
    numbers: np.ndarray
    fractions: int  # cells whose point can only be a decimal one
    may_be_grouped: bool  # whether a point may part thousands, as in 1.234


def read_plain_numbers(frame: pd.DataFrame, names: list[str]) -> dict[str, PlainColumn]:
    """Those of these columns whose text is numbers as a program writes them, or missing."""
    types = dict(zip(frame.columns, frame.dtypes, strict=True))
    texts = {name: pa.array(frame[name].array) for name in names if types.get(name) == TEXT}
    if len(frame) > _CELLS_AT_ONCE // 1000:
        first = {name: text[:_FIRST_ROWS] for name, text in texts.items()}
        texts = {name: texts[name] for name in _read(first)}
    found: dict[str, PlainColumn] = {}
    listed, step = list(texts), _CELLS_AT_ONCE // max(len(frame), 1) + 1
    for start in range(0, len(listed), step):
        found |= _read({name: texts[name] for name in listed[start : start + step]})
    return found


def _read(columns: dict[str, pa.Array]) -> dict[str, PlainColumn]:
    if not columns:
        return {}
    chunks = [chunk for text in columns.values() for chunk in getattr(text, "chunks", [text])]
    cells = pa.concat_arrays(chunks)
    cells = pc.if_else(pc.is_in(cells, pa.array(MISSING, cells.type)), None, cells)

    def by_column(flags: pa.Array) -> np.ndarray:
        return flags.fill_null(False).to_numpy(zero_copy_only=False).reshape(len(columns), -1)

    is_number = pc.match_substring_regex(cells, f"^({PLAIN})$")
    others = by_column(pc.invert(is_number)) | by_column(pc.match_substring_regex(cells, _PADDED))
    numbers = pc.if_else(is_number, cells, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
    grouped = by_column(pc.match_substring_regex(cells, _GROUPED)).sum(axis=1)
    pointed = by_column(pc.match_substring(cells, ".")).sum(axis=1)
    return {
        name: PlainColumn(own, int(pointed[place] - grouped[place]), bool(grouped[place]))
        for place, (name, own) in enumerate(
            zip(columns, numbers.reshape(len(columns), -1), strict=True)
        )
        if not others[place].any()
    }
