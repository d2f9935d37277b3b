"""Find the table in rows of cells, as a CSV file or a worksheet holds them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd

from clustune.data.limits import check_size
from clustune.data.numbers import MISSING, TEXT, is_number
from clustune.data.options import Options, folded
from clustune.errors import InputError

Row = tuple[int, list[str]]  # its number in the file, and its cells
_HEAD = 200
_CELLS_AT_ONCE = 1_000_000
_TOTALS = {"total", "totals", "sum", "grand total"}


def grid_table(rows: Iterable[Row], options: Options) -> pd.DataFrame:
    """A frame of text, indexed by row number, without title rows or empty rows and columns."""
    filled = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(filled, _HEAD))
    if not head:
        raise InputError("the file is empty")
    start = _first_table_row(head, options)
    names, body = _names(head[start:], options)
    frame = _collect(chain(body, filled), names)
    if frame.empty:
        raise InputError("there are no rows under the header")
    frame = frame.loc[:, [bool(name) or (frame[i] != "").any() for i, name in enumerate(names)]]
    frame.columns = _distinct([names[position] for position in frame.columns])
    if (first := folded(frame.iloc[-1, 0]).rstrip(":")) in _TOTALS and (
        frame.iloc[:, 0].map(folded) == first
    ).sum() <= 1:
        raise InputError(f"row {frame.index[-1]} is a total, not an item; delete it")
    frame.attrs["notes"] = [f"skipped {start} title row(s)"] if start else []
    return frame


def _count(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _over_index(cells: list[str], width: int) -> bool:
    """Whether it is the header that pandas writes for an index and one column."""
    return len(cells) == width == 2 and not cells[0].strip()


def _first_table_row(head: list[Row], options: Options) -> int:
    if options.header is False or isinstance(options.header, list):
        return 0
    counts = Counter(_count(cells) for _, cells in head)
    width = max(counts, key=lambda count: (counts[count], count))
    wanted = {folded(name) for name in (options.label, *options.text, *options.features) if name}
    wide = [
        i
        for i, (_, cells) in enumerate(head)
        if 2 * _count(cells) > width or _over_index(cells, width)
    ]
    named = (i for i in wide[:20] if wanted and wanted <= set(map(folded, head[i][1])))
    return next(named, wide[0])


def _names(head: list[Row], options: Options) -> tuple[list[str], list[Row]]:
    if isinstance(options.header, list):
        return list(options.header), head
    number, cells = head[0]
    if options.header is False:
        return [str(position + 1) for position in range(len(cells))], head
    names, body = [cell.strip() for cell in cells], head[1:]
    if options.header is None and _looks_like_data(names, body, options):
        raise InputError(
            f"row {number} looks like data, not column names; set header: false (the columns are "
            "then 1, 2, ...), list the names under header, or set header: true"
        )
    if body and all(len(row) == len(names) + 1 and row[-1].strip() for _, row in body):
        names.insert(0, "")  # R leaves out the heading of its row names.
    return names, body


def _looks_like_data(names: list[str], body: list[Row], options: Options) -> bool:
    named = [name for name in names if name]
    numeric = is_number(pd.Series(named, dtype=TEXT))
    if not body or not numeric.any():
        return False
    if options.label and not options.label.isdigit():
        return folded(options.label) not in map(folded, named)
    numbers = [name for name, is_numeric in zip(named, numeric, strict=True) if is_numeric]
    if len(numbers) > 1 and numbers == [str(position) for position in range(len(numbers))]:
        return False  # pandas' default names
    below = pd.Series([cell.strip() for cell in body[0][1][: len(names)]], dtype=TEXT)
    above = pd.Series(names[: len(below)], dtype=TEXT)
    return bool((is_number(above) | above.isin(MISSING))[is_number(below)].all())


def _collect(rows: Iterator[Row], names: list[str]) -> pd.DataFrame:
    width, count = len(names), 0
    needed = max((position + 1 for position, name in enumerate(names) if name), default=width)
    chunks = []
    while chunk := list(islice(rows, max(_CELLS_AT_ONCE // width, 1))):
        check_size(count := count + len(chunk), width)
        for number, cells in chunk:
            if len(cells) < needed or _count(cells[width:]):
                raise InputError(
                    f"row {number} has {len(cells)} cells but the header has {width}; put quotes "
                    "around text that holds the separator, or delete the row"
                )
            cells[width:] = [""] * (width - len(cells))
        numbers, cells_of_rows = zip(*chunk, strict=True)
        columns = enumerate(zip(*cells_of_rows, strict=True))
        text = {
            i: pd.Series(np.array(cells, object), dtype=TEXT).str.strip() for i, cells in columns
        }
        chunks.append(pd.DataFrame(text).set_axis(list(numbers)))
    return pd.concat(chunks) if chunks else pd.DataFrame()


def _distinct(names: list[str]) -> list[str]:
    names = [name or f"Unnamed: {position}" for position, name in enumerate(names)]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} columns are named {name!r}; rename them")
    return names
