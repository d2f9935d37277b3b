"""Find the table in rows of cells, as a CSV file or a worksheet holds them."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

import numpy as np
import pandas as pd

from clustune.core.size import check_size
from clustune.data.notation import TEXT, is_number
from clustune.data.options import Options
from clustune.data.sheet import Grid, Row, Sheet, Span, distinct_headings, row_list, with_headings
from clustune.data.tidying.headers import filled, first_table_row, split_header
from clustune.data.tidying.samples import Sample
from clustune.data.tidying.stray_rows import without_stray_rows
from clustune.data.tidying.worksheets import refuse_uncomputed, unmerged
from clustune.errors import InputError, Note, listed

_HEAD = 200
_CELLS_AT_ONCE = 1_000_000


def find_table(grid: Grid, options: Options) -> Sheet:
    """Columns of text, without title rows or empty rows and columns."""
    rest: Iterator[Row] = (row for row in grid.rows if any(map(str.strip, row[1])))
    rest = _transposed(rest, grid.merged) if options.transpose else rest
    head = list(islice(rest, _HEAD))
    if options.transpose or not head:
        refuse_uncomputed(grid.uncomputed, [], options)
    if not head:
        raise InputError("the file is empty")
    names, body, notes = split_header(head, options)
    # Titles and headings keep their gaps, which tell them apart.
    above = dict(head[: len(head) - len(body)])
    last_heading = max(above, default=0)
    refuse_uncomputed((cell for cell in grid.uncomputed if cell[0] > last_heading), names, options)
    items = chain(body, rest)
    frame, misfits = _collect(items if options.transpose else unmerged(items, grid.merged), names)
    if frame.empty:
        raise InputError("there are no rows under the header")
    if not options.transpose:
        frame = without_stray_rows(frame, list(above.values()), misfits, notes)
    notes += _settle_misfits(frame, misfits, grid.separator)
    used = [bool(name) or (frame[i] != "").any() for i, name in enumerate(names)]
    frame = frame if all(used) else frame.loc[:, used]
    headings = [names[i] or f"Unnamed: {place}" for place, i in enumerate(frame.columns)]
    frame = distinct_headings(with_headings(frame, headings), options, notes)
    frame = _with_ticks(frame, notes)
    first = frame.iloc[:, 0]
    # Once transposed, the headings of the file's columns name the rows.
    named = options.transpose and first.is_unique and not is_number(first).any()
    ids = [first.name] if named else []
    return Sheet(frame, ids=ids, notation=grid.notation, notes=[*notes, *grid.notes])


def _with_ticks(frame: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    """A survey's tick box holds its option or nothing, which is an answer and no missing value."""
    options = {name: name.rpartition(": ")[2] for name in frame if ": " in name}
    boxes = [name for name, option in options.items() if set(frame[name]) == {option, ""}]
    notes += [f"read {listed(boxes)} as 1 where ticked, else 0"] * bool(boxes)
    for name in boxes:
        frame[name] = (frame[name] != "").astype(int).astype(TEXT)
    return frame


def _transposed(rows: Iterator[Row], merged: Sequence[Span]) -> Iterator[Row]:
    """The columns as rows, numbered by their place in the file."""
    table = list(islice(rows, _HEAD))
    if not table:
        return
    del table[: first_table_row(table, Options())]
    width = len(table[-1][1])
    if len(table[0][1]) == width - 1:
        table[0][1].insert(0, "")  # R leaves out the heading of its row names.
    width = len(table[0][1])
    for row in rows:
        table.append(row)
        check_size(width, len(table))
    table = list(unmerged(table, merged))
    for number, cells in table:
        if filled(cells[width:]):
            raise InputError(f"row {number} has {len(cells)} cells, not {width}", "correct it")
    for number, column in enumerate(zip_longest(*(cells for _, cells in table), fillvalue=""), 1):
        if any(map(str.strip, column)):
            yield number, list(column)


def _collect(rows: Iterator[Row], names: list[str]) -> tuple[pd.DataFrame, dict[int, int]]:
    """Also the number of cells in each row that has too few or too many, and was made to fit."""
    width, count, misfits = len(names), 0, {}
    needed = max((position + 1 for position, name in enumerate(names) if name), default=width)
    chunks = []
    while chunk := list(islice(rows, max(_CELLS_AT_ONCE // width, 1))):
        check_size(count := count + len(chunk), width)
        for number, cells in chunk:
            if len(cells) < needed or filled(cells[width:]):
                misfits[number] = len(cells)
            cells[width:] = [""] * (width - len(cells))
        numbers, cells_of_rows = zip(*chunk, strict=True)
        # All cells at once, column after column, as a call for each of many columns is slow.
        by_column = np.array(cells_of_rows, object).ravel("F")
        stripped, height = pd.Series(by_column, dtype=TEXT).str.strip().array, len(chunk)
        text = {i: stripped[i * height : (i + 1) * height] for i in range(width)}
        chunks.append(pd.DataFrame(text, list(numbers), copy=False))
    return pd.concat(chunks) if chunks else pd.DataFrame(), misfits


def _settle_misfits(
    frame: pd.DataFrame, misfits: dict[int, int], separator: str | None
) -> list[Note]:
    """Some programs end a row at its last value. Cells that may have shifted are refused."""
    if not (rows := [number for number in misfits if number in frame.index]):
        return []
    if separator is None and 2 * len(rows) < len(frame):
        return [f"left out the cells beside the table in row(s) {row_list(rows)}"]
    width = frame.shape[1]
    shifted = [number for number in rows if misfits[number] > width or separator == " "]
    if not shifted:
        numeric = Sample.of(frame.drop(index=rows)[:_HEAD].to_numpy(), width).numeric()
        words = Sample.of(frame.loc[rows[:_HEAD]].to_numpy(), width).word
        shifted = [rows[place] for place in np.flatnonzero((words & numeric).any(axis=1))]
    if shifted:
        raise InputError(
            f"row {shifted[0]} has {misfits[shifted[0]]} cells but the header has {width}",
            "give it a cell for each column, with quotes around text that holds the separator",
            "delete the row",
        )
    return [f"read the cells that row(s) {row_list(rows)} lack at the end as missing"]
