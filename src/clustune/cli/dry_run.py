"""`clustune cluster --dry-run`: how each column would be read. It loads no model and no search."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clustune.cli.reading import options_of
from clustune.clustering.given import Given
from clustune.core.matrix import is_sparse
from clustune.data.columns.categories import Categories
from clustune.data.columns.kind import Quantity
from clustune.data.columns.prose import Prose
from clustune.data.columns.table import Column, Table
from clustune.data.logs.reading import read_rows
from clustune.data.matrices.coding import learn_coding
from clustune.data.options import Options, folded
from clustune.data.reading import read_sheet
from clustune.errors import Caller, InputError, LeftOut, Note, Rank, blame, listed, worded
from clustune.report.escape import printable

_HEADINGS = ("Column", "Role", "Read as", "Missing", "Values")
_LONGEST_RUN = 200  # of columns that are read alike; a longer one takes a single line
_WIDEST = (32, 44, 44, 8, 50)
_DIGITS = 4


def dry_run(path: Path, chosen: dict[str, Any], caller: Caller) -> None:
    with blame(path.name):
        read = read_rows(*read_sheet(path, options_of(chosen)))
        sheet, table, options = read.sheet, read.table, read.options
        given = Given.of(path.name, sheet, table, options)
    notes = [*table.notes, *given.notes]
    names = [*sheet.cells, *(sheet.names if sheet.block else [])]
    roles = _roles(names, table, notes, options)
    facts = {
        name: fact for c in table.columns + given.described for name, fact in _facts(c).items()
    }
    lines = [(name, roles[name], *facts.get(name, ("", "", ""))) for name in names]
    print(f"{path.name} has {len(table):,} {'items' if read.summary else 'rows'}.\n")
    print(_aligned([_HEADINGS, *_shortened(lines)]))
    # The table already says what the routine ones do.
    notes = [note for note in notes if isinstance(note, str) or note.rank < Rank.ROUTINE]
    print("", *(printable(f"Note: {note}") for note in worded(notes, caller)), sep="\n")
    print(
        "Nothing was written. To overrule a guess, pass --id, --drop, --features, --categories, "
        "--text, --missing-codes or --dates."
    )


def _clustered(table: Table, notes: list[Note]) -> list[str]:
    """The columns that the search would use. Texts are taken as they are, and not embedded."""
    texts = [column for column in table.columns if isinstance(column.kind, Prose)]
    others = replace(table, columns=[c for c in table.columns if not isinstance(c.kind, Prose)])
    try:
        needed = learn_coding(others, np.arange(len(table)), None, notes).needed
    except InputError:  # Nothing but any texts is left, and the notes say why.
        needed = []
    return needed + [name for column in texts for name in column.kind.names]


def _roles(
    headings: list[str], table: Table, notes: list[Note], options: Options
) -> dict[str, str]:
    used = _clustered(table, notes)
    roles: dict[str, str] = defaultdict(lambda: "left out")
    for note in notes:
        if isinstance(note, LeftOut):
            roles |= dict.fromkeys(note.columns, f"left out {note.reason}")

    def named(given: Iterable[str]) -> list[str]:
        wanted = set(map(folded, given))
        return [name for name in headings if folded(name) in wanted]

    for role, names in {
        "dropped": named(options.drop),
        "described": named(options.describe),
        "label": named([options.label] if options.label else []),
        "outcome": named([options.outcome] if options.outcome else []),
        "weights": named([options.weights] if options.weights else []),
        "id": table.id_columns,
        "clustered": used,
    }.items():
        roles |= dict.fromkeys(names, role)
    return roles


def _facts(column: Column) -> dict[str, tuple[str, str, str]]:
    """For each of its headings: the kind, the number of missing cells, and some values."""
    kind, values = column.kind, column.values
    if isinstance(kind, Quantity) and kind.headings == kind.names:
        if is_sparse(values) or len(kind.names) > _LONGEST_RUN:
            return dict.fromkeys(kind.names, (kind.description, "", ""))
        return {
            name: (kind.description, _count(np.isnan(own)), _range(kind, own))
            for name, own in zip(kind.names, values.T, strict=True)
        }
    shown = ""
    if isinstance(kind, Categories):
        counts = pd.Series(kind.texts(values)).value_counts().drop("", errors="ignore")
        shown = listed(counts.index, 3)
    return dict.fromkeys(kind.names, (kind.description, _count(kind.is_empty(values)), shown))


def _count(missing: np.ndarray) -> str:
    return f"{missing.sum():,}" if missing.any() else ""


def _range(kind: Quantity, values: np.ndarray) -> str:
    if not len(known := values[~np.isnan(values)]):
        return ""
    ends = (kind.written(end, _DIGITS) for end in (known.min(), known.max()))
    return " to ".join(dict.fromkeys(ends))


def _shortened(lines: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    shown: list[tuple[str, ...]] = []
    for alike, group in groupby(lines, lambda line: line[1:3]):
        run = list(group)
        summary = (f"{run[0][0]} and {len(run) - 1:,} more", *alike, "", "")
        shown += run if len(run) <= _LONGEST_RUN else [summary]
    return shown


def _aligned(lines: list[tuple[str, ...]]) -> str:
    columns = []
    for cells, widest in zip(zip(*lines, strict=True), _WIDEST, strict=True):
        cut = [cell if len(cell) <= widest else f"{cell[: widest - 1]}…" for cell in cells]
        width = max(map(len, cut))
        columns.append([printable(cell).ljust(width) for cell in cut])
    return "\n".join("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
