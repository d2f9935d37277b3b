"""Find the table in rows of cells, as a CSV file or a worksheet holds them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

import numpy as np
import pandas as pd

from clustune.core.size import check_size
from clustune.data.notation import TEXT, is_number
from clustune.data.options import Options, folded
from clustune.data.sheet import Grid, Row, Sheet, Span
from clustune.data.tidying.headers import filled, first_table_row, split_header
from clustune.data.tidying.worksheets import refuse_uncomputed, unmerged
from clustune.errors import InputError, Note, Setting, listed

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
    last_heading = max((number for number, _ in head[: len(head) - len(body)]), default=0)
    refuse_uncomputed((cell for cell in grid.uncomputed if cell[0] > last_heading), names, options)
    items = chain(body, rest)
    frame = _collect(items if options.transpose else unmerged(items, grid.merged), names)
    if frame.empty:
        raise InputError("there are no rows under the header")
    frame = frame.loc[:, [bool(name) or (frame[i] != "").any() for i, name in enumerate(names)]]
    headings = [names[i] or f"Unnamed: {place}" for place, i in enumerate(frame.columns)]
    frame = _distinct(frame.set_axis(headings, axis=1), options, notes)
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
    return frame.assign(**{name: (frame[name] != "").astype(int).astype(TEXT) for name in boxes})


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


def _collect(rows: Iterator[Row], names: list[str]) -> pd.DataFrame:
    width, count = len(names), 0
    needed = max((position + 1 for position, name in enumerate(names) if name), default=width)
    chunks = []
    while chunk := list(islice(rows, max(_CELLS_AT_ONCE // width, 1))):
        check_size(count := count + len(chunk), width)
        for number, cells in chunk:
            if len(cells) < needed or filled(cells[width:]):
                raise InputError(
                    f"row {number} has {len(cells)} cells but the header has {width}",
                    "put quotes around text that holds the separator",
                    "delete the row",
                )
            cells[width:] = [""] * (width - len(cells))
        numbers, cells_of_rows = zip(*chunk, strict=True)
        columns = enumerate(zip(*cells_of_rows, strict=True))
        text = {
            i: pd.Series(np.array(cells, object), dtype=TEXT).str.strip() for i, cells in columns
        }
        chunks.append(pd.DataFrame(text).set_axis(list(numbers)))
    return pd.concat(chunks) if chunks else pd.DataFrame()


def _distinct(frame: pd.DataFrame, options: Options, notes: list[Note]) -> pd.DataFrame:
    """A heading may repeat over columns that are not used, and as a gene's name does."""
    if not (repeats := {name: n for name, n in Counter(frame.columns).items() if n > 1}):
        return frame
    chosen = set(map(folded, options.text or options.features))
    dropped, label = set(map(folded, options.drop)), folded(options.label or "")
    used = [n for n in repeats if folded(n) not in dropped and (not chosen or folded(n) in chosen)]
    for name in repeats:
        if folded(name) == label or (name in used and not options.transpose):
            drop = [] if folded(name) == label else [Setting("drop", [name])]
            raise InputError(f"{repeats[name]} columns are named {name!r}", "rename them", *drop)
    notes += [f"kept every feature named {listed(used)}"] * bool(used)
    frame = frame.loc[:, ~frame.columns.duplicated() | frame.columns.isin(used)]
    again = frame.columns.duplicated()
    return frame.set_axis(
        [f"{n} ({i + 1})" if again[i] else n for i, n in enumerate(frame)], axis=1
    )
