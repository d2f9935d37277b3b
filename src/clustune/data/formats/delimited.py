"""Split CSV and its kin into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import IO

import pandas as pd

from clustune.data.formats.text_files import check_lines, open_text
from clustune.data.notation import TEXT, is_number
from clustune.data.options import Options, folded
from clustune.data.sheet import Grid, Notation, Row
from clustune.errors import InputError

_QUOTED = r' *"[^"]*(?:""[^"]*)*" *'
_TSV_CELL = rf'(?:{_QUOTED}|(?! *")[^\t]*)'
_TSV_LINE = re.compile(rf"{_TSV_CELL}(?:\t{_TSV_CELL})*")


def read_delimited(path: Path, options: Options) -> Grid:
    csv.field_size_limit(2**30)
    file = open_text(path)
    head = [line for line in islice(file, 200) if line.strip()]
    if any("\0" in line for line in head):
        raise InputError("it is not text, or is UTF-16 with no byte-order mark", "save as UTF-8")
    file.seek(0)
    delimiter = _delimiter(head, options)
    if head and not options.transpose:
        widths = map(len, csv.reader(head, delimiter=delimiter, skipinitialspace=True))
        check_lines(file, mode(widths), quoted=True)
    literal = 2 * sum("\t" in line for line in head) > len(head) and _has_bare_quotes(file)
    file.seek(0)
    if literal:
        note = "read the quotes that enclose no whole cell as text"
        return Grid(_tab_records(file), Notation(), [note], separator="\t")
    if delimiter == " ":
        note = "split the columns at spaces"
        return Grid(_records(map(_trimmed, file), " "), Notation(), [note], separator=" ")
    # Semicolons come from places that write 1.234 for a thousand, but not only from those.
    notation = Notation(None if delimiter == ";" else ".")
    return Grid(_records(file, delimiter), notation, separator=delimiter)


@dataclass(frozen=True)
class _Split:
    delimiter: str
    regularity: float  # the share of the rows that it gives its commonest width
    first: str  # the first line that is as wide

    @classmethod
    def of(cls, lines: list[str], delimiter: str) -> "_Split":
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        width, count = max(widths.items(), key=lambda pair: pair[1], default=(0, 0))
        first = next((line for line in lines if line.count(delimiter) + 1 >= width), "")
        return cls(delimiter, count / len(rows), first)

    @property
    def starts_with_header(self) -> bool:
        """Rather than with a title, whose marks have a space after them."""
        return f"{self.delimiter} " not in self.first


def _most_regular(splits: list[_Split]) -> str | None:
    best = max(splits, key=lambda split: (split.regularity, split.starts_with_header))
    if best.regularity <= 0.5:
        return None
    likeliest = next(split for split in splits if split.regularity >= 0.9 * best.regularity)
    # A mark inside every row's cell, as in Jazz;Rock, is regular too, but the header lacks it.
    is_in_cells = best.starts_with_header and likeliest.delimiter not in best.first
    return (best if is_in_cells else likeliest).delimiter


def _delimiter(lines: list[str], options: Options) -> str:
    """The separator that gives the most rows one width; commas last, as numbers hold them too."""
    if not lines:
        return ","
    chosen = _most_regular([_Split.of(lines, delimiter) for delimiter in "\t;,|"])
    decimal_commas = chosen == "," and not re.search(r"\D,|,\D", "".join(lines))
    if (chosen is None or decimal_commas) and _is_spaced(lines, options):
        return " "
    return chosen or ","


def _trimmed(line: str) -> str:
    return line.strip().removeprefix("# ") + "\n"  # numpy writes its header as a comment.


def _is_spaced(lines: list[str], options: Options) -> bool:
    """Whether spaces separate columns, rather than the words or thousands of a single one."""
    rows = list(csv.reader(map(_trimmed, lines), delimiter=" ", skipinitialspace=True))
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if width < 2 or count < 0.7 * len(rows):
        return False
    if options.label and len(rows[0]) > 1 and folded(options.label) in map(folded, rows[0]):
        return True
    whole = pd.Series([line.strip() for line in lines[1:]], dtype=TEXT)
    numbers = is_number(pd.Series([cell for row in rows[-10:] for cell in row], dtype=TEXT))
    return numbers.sum() > min(width / 4, 1) * len(rows[-10:]) + len(rows[-10:]) / 2 and not (
        is_number(whole).all()
    )


def _has_bare_quotes(lines: Iterable[str]) -> bool:
    """Whether each line is a whole row of a TSV file, some with quotes that are mere text."""
    tabs, bare = [], False
    for line in filter(str.strip, lines):
        tabs.append(line.count("\t"))
        bare = bare or ('"' in line and not _TSV_LINE.fullmatch(line.rstrip("\n")))
    return bare and len(set(tabs[tabs.index(max(tabs)) :])) == 1


def _tab_records(file: IO[str]) -> Iterator[Row]:
    for number, line in enumerate(file, 1):
        cells = [cell.strip() for cell in line.split("\t")]
        yield number, [c[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, c) else c for c in cells]


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # A space after a closing quote is harmless, so quotes are not checked strictly. One that is
    # never closed swallows this last line instead.
    end = "\0end"
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in chain(lines, ["\n", end]):
            taken.append(line)
            yield line

    reader, number = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True), 1
    for cells in reader:
        if cells == [end]:
            return
        if (cells and cells[-1].endswith(end)) or (len(taken) > 1 and _ran_on(taken, delimiter)):
            raise InputError(
                f"a quote opened in row {number} is never closed", "close or double it"
            )
        if not (number == 1 and cells and cells[0].startswith("sep=")):
            yield number, cells
        number = reader.line_num + 1
        taken.clear()


def _ran_on(lines: list[str], delimiter: str) -> bool:
    """Whether a stray quote joined these rows, up to the next stray one."""
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return all(delimiter in line for line in lines if line.strip())
    return False
