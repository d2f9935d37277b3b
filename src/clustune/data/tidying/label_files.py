"""Match the labels of a second file to a table's rows."""

from typing import Any

import pandas as pd

from clustune.data.notation import as_text
from clustune.data.options import find, folded
from clustune.data.sheet import Sheet
from clustune.data.tidying.ids import is_id
from clustune.errors import InputError, Setting


def match_labels(sheet: Sheet, table: pd.DataFrame, label: str | None) -> tuple[Any, str | None]:
    """Labels in the order of `sheet`, and its column of ids that matched them, if one did."""
    frame = sheet.cells
    if label is None:
        if table.shape[1] > 1:
            raise InputError(
                "it has several columns", Setting("label", "COLUMN", "for the classes")
            )
        labels = as_text(table.iloc[:, 0])
        heading = len(labels) == len(frame) + 1 and (labels == labels.iloc[0]).sum() == 1
        labels = labels.iloc[int(heading) :]
    else:
        labels = as_text(table[find(label, table)])
        if key := _shared_ids(sheet, table.drop(columns=labels.name)):
            ours, theirs = key
            return labels.set_axis(_ids(table[theirs])).reindex(_ids(frame[ours])).array, ours
    if len(labels) != len(frame):
        raise InputError(f"it has {len(labels)} labels for {len(frame)} rows", "give one for each")
    return labels.array, None


def _ids(column: pd.Series) -> pd.Series:
    """Tools drop the "-1" of a cell's barcode, and R writes it as ".1"."""
    return as_text(column).str.replace(r"^([ACGT]{8,})[-.]1$", r"\1", regex=True)


def _shared_ids(sheet: Sheet, table: pd.DataFrame) -> tuple[str, str] | None:
    """A column of each that holds the same ids: one with a heading, before any row counter."""
    headings = set(map(folded, table))
    ours = {
        name: set(_ids(column))
        for place, (name, column) in enumerate(sheet.cells.items())
        if folded(name) in headings or name in sheet.ids or is_id(column, place < 2)
    }
    theirs = {name: set(ids) for name in table if (ids := _ids(table[name])).is_unique}
    pairs = [
        (a, b)
        for a in ours
        for b in theirs
        if 2 * len(ours[a] & theirs[b]) > min(len(ours[a]), len(theirs[b]))
    ]

    def doubt(pair: tuple[str, str]) -> tuple[int, bool]:
        unnamed = sum(name.startswith("Unnamed: ") for name in pair)
        return unnamed, folded(pair[0]) != folded(pair[1])

    return min(pairs, key=doubt, default=None)
