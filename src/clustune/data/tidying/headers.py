"""Tell the rows at the top of a table apart: titles, headings, and rows that explain them."""

import re
from collections import Counter
from itertools import takewhile

import numpy as np

from clustune.data.options import Options, folded
from clustune.data.sheet import Row
from clustune.data.tidying.first_row import is_header
from clustune.data.tidying.samples import Sample
from clustune.errors import InputError, Note, Remark, Setting

# What an item may have in place of a number, and a row of units would not.
_NO_NUMBER = re.compile(r"n\W?[ad]\W?|unknown|missing|none|#[A-Z].*|[<>~≤≥] ?\d.*", re.IGNORECASE)


def split_header(head: list[Row], options: Options) -> tuple[list[str], list[Row], list[Note]]:
    """The column names, the rows of items among `head`, and notes."""
    if isinstance(options.header, list):
        return list(options.header), head, []
    if options.header is False:
        return _positions(head[0]), head, []
    start = first_table_row(head, options)
    top = next((i for i in (start - 1, start) if i >= 0 and _has_options(head[i:], options)), None)
    if top is None and not _starts_with_header(head[start:], options):
        return _without_header(head, start)
    notes: list[Note] = _title_notes(start if top is None else top)
    if top is None:
        names, body = _names(head[start:])
    else:
        names, body = _joined(head[top][1], head[top + 1][1]), head[top + 2 :]
        notes.append(f"read row {head[top + 1][0]} as the options of the headings above it")
    # Where files were joined, the next one's header would pass for words among the numbers.
    sample = _sample(list(takewhile(lambda row: row[1] != head[start][1], body)), len(names))
    count = _import_rows(body) or explaining_rows(sample)
    notes += [f"left out row {n}, which describes the columns" for n, _ in body[:count]]
    if not count and _stands_apart(sample):
        doubt = f"row {body[0][0]} shares no value with the rows below"
        notes.append(Remark(doubt, remedies=("delete it if it is no item",)))
    return names, body[count:], notes


def _title_notes(count: int) -> list[Note]:
    return [f"skipped {count} title row(s)"] * bool(count)


def _without_header(head: list[Row], start: int) -> tuple[list[str], list[Row], list[Note]]:
    width = len(head[start][1])
    # Items with many gaps look like titles, but for their numbers.
    while start and len(head[start - 1][1]) == width:
        if not _sample([head[start - 1]], width).number.any():
            break
        start -= 1
    note = f"read row {head[start][0]} as an item, and named the columns 1, 2, ..."
    remark = Remark(note, remedies=(Setting("header", True, "if it holds headings"),))
    return _positions(head[start]), head[start:], [*_title_notes(start), remark]


def _positions(row: Row) -> list[str]:
    return [str(position + 1) for position in range(len(row[1]))]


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
    # A comment may hold separators. So may a header that starts with "#", but one for each column.
    wide = [i for i in wide if not _is_comment(head[i : i + 2])] or wide
    return next((i for i in wide[:20] if _names_wanted(head[i][1], options)), wide[0])


def _is_comment(rows: list[Row]) -> bool:
    (_, cells), (_, following) = rows[0], rows[-1]
    if not cells[0].startswith("# "):
        return False
    return following[0].startswith("#") or len(cells) != len(following)


def _starts_with_header(head: list[Row], options: Options) -> bool:
    number, cells = head[0]
    wanted = [name for name in (options.label, *options.text, *options.features) if name]
    by_name = not all(name.isdecimal() and int(name) <= len(cells) for name in wanted)
    if options.header or (by_name and _names_wanted(cells, options)) or _lacks_corner(head):
        return True
    verdict = is_header(_sample(head, len(cells)))
    if options.label and not options.label.isdecimal() and not verdict:
        verdict = folded(options.label) in map(folded, cells) or None
    if verdict is None:
        raise InputError(
            f"row {number} looks like data, not column names",
            Setting("header", False, "(the columns are then 1, 2, ...)"),
            Setting("header", True),
        )
    return verdict


def _lacks_corner(head: list[Row]) -> bool:
    """R leaves out the heading of its row names."""
    (_, names), *body = head
    return bool(body) and all(len(row) == len(names) + 1 and row[-1].strip() for _, row in body)


def _names(head: list[Row]) -> tuple[list[str], list[Row]]:
    return [""] * _lacks_corner(head) + [cell.strip() for cell in head[0][1]], head[1:]


def _sample(rows: list[Row], width: int) -> Sample:
    return Sample.of((cells for _, cells in rows), width)


def _has_options(rows: list[Row], options: Options) -> bool:
    """Whether the first row holds questions, with gaps over the options in the second."""
    if len(rows) < 4 or filled(rows[0][1]) < 2:
        return False
    in_top, in_second = (_names_wanted(cells, options) for _, cells in rows[:2])
    cells, number, word = sample = _sample(rows, max(len(rows[0][1]), len(rows[1][1])))
    top, second = cells[0] != "", cells[1] != ""
    gaps = ~top & second & (top.cumsum() > 0)
    if not gaps.any() or len(rows[0][1]) < len(rows[1][1]) or (in_second and not in_top):
        return False
    unnamed = top & ~second & (cells[2:] != "").all(axis=0)
    if 2 * top.sum() <= (cells[2] != "").sum() and not (in_top or unnamed.any()):
        return False  # a title of several cells
    numeric = sample.numeric(2)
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


def _stands_apart(sample: Sample) -> bool:
    """Whether the first row of a table of categories may be short questions: too weak to act on."""
    cells, number, word = sample
    if len(cells) < 10:
        return False
    repeating = sum(2 * len(set(column)) < len(column) for column in cells.T)
    shared = (word[0] & (cells[1:] == cells[0]).any(axis=0)).any()
    return repeating > 1 and not (shared or number[0].any())


def _import_rows(body: list[Row]) -> int:
    """How many rows under the header of a Qualtrics export hold its questions and import ids."""
    for i, (_, row) in enumerate(body[:3]):
        if 2 * sum('"ImportId"' in cell or "{ImportId" in cell for cell in row) > filled(row):
            return i + 1
    return 0


def explaining_rows(sample: Sample) -> int:
    """How many of the first rows hold questions or units rather than items."""
    cells, number, word = sample
    if len(cells) < 5:
        return 0
    skip = min(3, len(cells) - 4)
    below = cells[skip:]
    numeric = sample.numeric(skip)
    repeating = ~numeric & np.array([2 * len(set(column)) <= len(below) for column in below.T])

    def explains(i: int) -> bool:
        if number[i].any() or (word[i] & (below == cells[i]).any(axis=0)).any():
            return False
        phrases = sum("?" in cell or cell.count(" ") > 1 for cell in cells[i, repeating])
        over = cells[i, word[i] & numeric]
        only_marks = not re.search(r"[^-.*\u2013\u2014]", "".join(over))
        over_numbers = 0 if only_marks else sum(not _NO_NUMBER.fullmatch(cell) for cell in over)
        if numeric.any():
            return bool(2 * over_numbers >= numeric.sum() and over_numbers + phrases > 1)
        return bool(phrases > 1 and 2 * phrases >= repeating.sum())

    return next((i for i in range(skip) if not explains(i)), skip)
