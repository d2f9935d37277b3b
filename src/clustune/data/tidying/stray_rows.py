"""Leave out the rows among and under the items that are none: headers again, and footnotes."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from clustune.data.options import folded
from clustune.data.sheet import row_list
from clustune.data.tidying.headers import explaining_rows
from clustune.data.tidying.samples import Sample
from clustune.errors import InputError, Note

_COLUMNS = 20  # These are enough to find a header.
_WIDEST = 500  # and these, to tell a footnote from an item
_TAIL = 100
_CAPTIONED = re.compile(
    r"((data )?sources?|(foot)?notes?|quellen?|anmerkung(en)?|fuentes?|notas?)( \d+)? ?:|©",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"((data )?sources?|(foot)?notes?)$|[*†‡#]+\s*[^\W\d]+ |[-=_*]{4}|[(\[]\w{1,2}[)\]] "
    r"|\(\d+ rows?\b|(copyright|last updated|(downloaded|exported|generated) (on|at|by|from)) ",
    re.IGNORECASE,
)


def without_stray_rows(
    frame: pd.DataFrame, above: Sequence[list[str]], short: Collection[int], notes: list[Note]
) -> pd.DataFrame:
    """`above` has the rows over the first item. `short` numbers those with too few cells."""
    repeats = _repeated_headers(frame, above)
    footnotes = []
    for start, end in zip([-1, *repeats], [*repeats, len(frame)], strict=True):
        footnotes += _footnotes(frame.iloc[max(start + 1, end - _TAIL) : end, :_WIDEST], short)
    headers = list(frame.index[repeats])
    notes += [f"left out the repeated header in row(s) {row_list(headers)}"] * bool(headers)
    notes += [f"left out the footnotes in row(s) {row_list(footnotes)}"] * bool(footnotes)
    return frame.drop(index=headers + footnotes) if headers or footnotes else frame


def _repeated_headers(frame: pd.DataFrame, above: Sequence[list[str]]) -> list[int]:
    """The places of the rows that files bring along when they are joined."""
    left = frame.iloc[:, :_COLUMNS]
    headings = pd.Index({cell.strip() for row in above for cell in row} - {""}, dtype=object)
    is_heading = np.column_stack([_is_among(cells, headings) for _, cells in left.items()])
    if not is_heading.any():
        return []
    is_filled = (left != "").to_numpy(bool)
    suspect = 2 * is_heading.sum(axis=1) > is_filled.sum(axis=1)
    # A tick box holds its own heading, so such a column proves nothing.
    telling = is_filled[~suspect].any(axis=0) & ~is_heading[~suspect].any(axis=0)
    places = np.flatnonzero(suspect & is_heading[:, telling].any(axis=1))
    numeric = Sample.of(left[~suspect][:_TAIL].to_numpy(), left.shape[1]).numeric()
    known = {_filled(row) for row in above}
    repeats = []
    for place, row in zip(places, frame.iloc[places].to_numpy(), strict=True):
        word = Sample.of([row], left.shape[1]).word[0]
        if _filled(row) in known and (word.any() or not row[0]):
            repeats.append(int(place))
        elif (word & numeric & is_heading[place]).any():
            raise InputError(
                f"row {frame.index[place]} is another header, with other columns or another order",
                "join the tables by their headings",
            )
    return repeats


def _is_among(cells: pd.Series, headings: pd.Index) -> np.ndarray:
    """pandas converts each value that `isin` is given, so it gets the fewer."""
    if len(headings) < len(cells):
        return cells.isin(headings).to_numpy(bool)
    return headings.get_indexer(cells.to_numpy(object)) >= 0


def _filled(row: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(folded, row)))


def _footnotes(tail: pd.DataFrame, short: Collection[int]) -> list[int]:
    """The numbers of the last rows, from the first that shows itself to be no item."""
    rows, width = tail.to_numpy(object), tail.shape[1]
    counts = (rows != "").sum(axis=1)
    end = len(rows)
    while end and (counts[end - 1] <= max(width // 3, 1) or _CAPTIONED.match(rows[end - 1, 0])):
        end -= 1
    if end < 2:  # All rows are nearly empty, so only a caption tells.
        captioned = [bool(_CAPTIONED.match(row[0])) for row in rows]
        return list(tail.index[-1:]) if captioned[-1:] == [True] and sum(captioned) == 1 else []
    items = Sample.of(rows[:end][::-1], width)
    gaps = np.diff(tail.index)

    def is_footnote(place: int) -> bool:
        is_apart = gaps[place - 1] > gaps[: end - 1].max()
        is_lone = counts[place] == 1 and width > 2 and tail.index[place] in short
        return _is_footnote(rows[place], items, is_apart or is_lone)

    first = next(filter(is_footnote, range(end, len(rows))), len(rows))
    return list(tail.index[first - _ends_with_units(Sample.of(rows[:first][::-1], width)) :])


def _ends_with_units(upwards: Sample) -> bool:
    """An item with words in place of its numbers would have a name."""
    names = upwards.cells[0, ~upwards.numeric(1)]
    return all(folded(name) in ("", "unit", "units") for name in names) and (
        explaining_rows(upwards) > 0
    )


def _is_footnote(row: np.ndarray, items: Sample, is_apart: bool) -> bool:
    """Rather than an item of which little is known."""
    cells, number, word = Sample.of([list(row)], len(row))
    if not word.any():
        return False
    place = int(word[0].argmax())
    text, column = cells[0, place], items.cells[:, place]
    if any(mark.match(text) and not any(map(mark.match, column)) for mark in (_CAPTIONED, _REMARK)):
        return True
    if number.any():
        return False
    is_wordy = len(text.split()) > 2 * max(len(cell.split()) for cell in column) + 1
    return bool(is_apart or is_wordy or items.numeric()[place])
