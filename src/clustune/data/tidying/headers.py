"""Tell the rows at the top of a table apart: titles, headings, and rows that explain them."""

from collections import Counter

import numpy as np
import pandas as pd

from clustune.data.notation import MISSING, TEXT, is_number
from clustune.data.options import Options, folded
from clustune.data.sheet import Row
from clustune.errors import InputError, Note, Remark, Setting

_SAMPLE_ROWS, _SAMPLE_COLUMNS = 60, 500


def split_header(head: list[Row], options: Options) -> tuple[list[str], list[Row], list[Note]]:
    """The column names, the rows of items among `head`, and notes."""
    if isinstance(options.header, list):
        return list(options.header), head, []
    if options.header is False:
        return [str(position + 1) for position in range(len(head[0][1]))], head, []
    start = first_table_row(head, options)
    top = next((i for i in (start - 1, start) if i >= 0 and _has_options(head[i:], options)), None)
    notes: list[Note] = []
    if top is None:
        names, body = _names(head[start:], options)
    else:
        start, names, body = top, _joined(head[top][1], head[top + 1][1]), head[top + 2 :]
        notes = [f"read row {head[top + 1][0]} as the options of the headings above it"]
    count = _explaining_rows(body, len(names))
    notes += [f"left out row {n}, which describes the columns" for n, _ in body[:count]]
    if not count and _stands_apart(body, len(names)):
        doubt = f"row {body[0][0]} shares no value with the rows below"
        notes.append(Remark(doubt, remedies=("delete it if it is no item",)))
    if start:
        notes.insert(0, f"skipped {start} title row(s)")
    return names, body[count:], notes


def filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _names_wanted(cells: list[str], options: Options) -> bool:
    wanted = {folded(name) for name in (options.label, *options.text, *options.features) if name}
    return bool(wanted) and wanted <= set(map(folded, cells))


def first_table_row(head: list[Row], options: Options) -> int:
    counts = Counter(filled(cells) for _, cells in head)
    width = max(counts, key=lambda count: (counts[count], count))
    wide = [
        i
        for i, (_, cells) in enumerate(head)
        # The second kind is the header that pandas writes for an index and one column.
        if 2 * filled(cells) > width or (len(cells) == width == 2 and not cells[0].strip())
    ]
    return next((i for i in wide[:20] if _names_wanted(head[i][1], options)), wide[0])


def _names(head: list[Row], options: Options) -> tuple[list[str], list[Row]]:
    number, cells = head[0]
    names, body = [cell.strip() for cell in cells], head[1:]
    if options.header is None and _looks_like_data(names, body, options):
        raise InputError(
            f"row {number} looks like data, not column names",
            Setting("header", False, "(the columns are then 1, 2, ...)"),
            Setting("header", True),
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


def _sample(rows: list[Row], width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The top left cells, which of them are numbers, and which are other text."""
    width = min(width, _SAMPLE_COLUMNS)
    padded = [(row + [""] * width)[:width] for _, row in rows[:_SAMPLE_ROWS]]
    flat = pd.Series([cell.strip() for row in padded for cell in row], dtype=TEXT)
    number = is_number(flat).reshape(-1, width)
    word = ~flat.isin(MISSING).to_numpy(bool).reshape(-1, width) & ~number
    return flat.to_numpy(object).reshape(-1, width), number, word


def _has_options(rows: list[Row], options: Options) -> bool:
    """Whether the first row holds questions, with gaps over the options in the second."""
    if len(rows) < 4 or filled(rows[0][1]) < 2:
        return False
    in_top, in_second = (_names_wanted(cells, options) for _, cells in rows[:2])
    cells, number, word = _sample(rows, max(len(rows[0][1]), len(rows[1][1])))
    top, second = cells[0] != "", cells[1] != ""
    gaps = ~top & second & (top.cumsum() > 0)
    if not gaps.any() or len(rows[0][1]) < len(rows[1][1]) or (in_second and not in_top):
        return False
    unnamed = top & ~second & (cells[2:] != "").all(axis=0)
    if 2 * top.sum() <= (cells[2] != "").sum() and not (in_top or unnamed.any()):
        return False  # a title of several cells
    numeric = number[2:].any(axis=0) & ~word[2:].any(axis=0)
    if (numeric & number[1]).any():  # Options may be numbers, but the first row of items is too.
        return bool(unnamed[0] and gaps.sum() > 1)
    new = ~(cells[2:] == cells[1]).any(axis=0)
    ticks = ((cells[2:] == cells[1]) | (cells[2:] == "")).all(axis=0)
    no_item = in_top and new[second].any() and (new | ticks)[second].all()
    return bool((numeric & word[1]).any() or unnamed.any() or no_item)


def _joined(questions: list[str], choices: list[str]) -> list[str]:
    questions = [cell.strip() for cell in questions]
    choices = [cell.strip() for cell in choices] + [""] * (len(questions) + 1 - len(choices))
    names, question = [], ""
    for i, own in enumerate(questions):
        question = own or question
        spans = choices[i + 1] and not questions[i + 1]
        names.append(f"{question}: {choices[i]}" if choices[i] and (spans or not own) else own)
    return [name.removeprefix(": ") for name in names]


def _stands_apart(body: list[Row], width: int) -> bool:
    """Whether the first row of a table of categories may be short questions: too weak to act on."""
    if len(body) < 10:
        return False
    cells, number, word = _sample(body, width)
    repeating = sum(2 * len(set(column)) < len(column) for column in cells.T)
    shared = (word[0] & (cells[1:] == cells[0]).any(axis=0)).any()
    return repeating > 1 and not (shared or number[0].any())


def _explaining_rows(body: list[Row], width: int) -> int:
    """How many rows under the header hold questions, units or import ids rather than items."""
    for i, (_, row) in enumerate(body[:3]):
        if 2 * sum('"ImportId"' in cell or "{ImportId" in cell for cell in row) > filled(row):
            return i + 1
    if len(body) < 5:
        return 0
    cells, number, word = _sample(body, width)
    skip = min(3, len(cells) - 4)
    below = cells[skip:]
    numeric = number[skip:].any(axis=0) & ~word[skip:].any(axis=0)
    repeating = ~numeric & np.array([2 * len(set(column)) <= len(below) for column in below.T])

    def explains(i: int) -> bool:
        if number[i].any() or (word[i] & (below == cells[i]).any(axis=0)).any():
            return False
        phrases = sum("?" in cell or cell.count(" ") > 1 for cell in cells[i, repeating])
        over_numbers = (word[i] & numeric).sum()
        if numeric.any():
            return bool(2 * over_numbers >= numeric.sum() and over_numbers + phrases > 1)
        return bool(phrases > 1 and 2 * phrases >= repeating.sum())

    return next((i for i in range(skip) if not explains(i)), skip)
