"""Take the column of classes out of a sheet."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from clustune.data.columns.spelling import spelling_notes
from clustune.data.notation import MISSING, NO_ANSWER, as_text
from clustune.data.options import Options, find
from clustune.data.sheet import Sheet
from clustune.errors import InputError, Note, Rank, Remark, Setting, listed


def split_labels(sheet: Sheet, options: Options) -> tuple[Sheet, np.ndarray | None]:
    """The other columns, and each row's class. That is empty where it is unknown."""
    if not options.label:
        return sheet, None
    sheet = sheet.with_cells([options.label])
    name = find(options.label, sheet.cells)
    y = as_text(sheet.cells[name])
    y = y.mask(y.isin(options.missing_labels), "")
    sheet = replace(sheet, cells=sheet.cells.drop(columns=name)).noting(*_doubts(y))
    known, classes = (y != "").to_numpy(bool), y.to_numpy(str)
    if options.partial_labels and known.sum() < 3:
        raise InputError(f"column {name!r} has fewer than 3 labels", "add some", "give no label")
    if known.all():
        return sheet, classes
    if options.partial_labels:
        return sheet.noting(f"{known.sum():,} rows have a label"), classes
    if options.missing != "drop":
        cause = f"column {name!r}, row {y.index[~known][0]}: the label is missing"
        raise InputError(cause, Setting("missing", "drop"), Setting("partial_labels", True))
    return sheet.keep(known).noting(f"dropped {(~known).sum()} rows with no label"), classes[known]


def _doubts(y: pd.Series) -> list[Note]:
    notes: list[Note] = [*spelling_notes(y.name, y.unique())]
    for word in sorted(set(y.unique()) & set(MISSING) - {""}):
        said = f"{word!r} in column {y.name!r} counts as a class ({(y == word).sum():,} rows)"
        remedy = Setting("missing_labels", [word], "if it means that the class is missing")
        notes.append(Remark(said, remedies=(remedy,)))
    return notes


def says_unknown(label: str) -> bool:
    return bool(label and (label in MISSING or re.fullmatch(NO_ANSWER, label.lower())))


def with_few_labels(sheet: Sheet, options: Options) -> tuple[Sheet, Options]:
    """Labels may be unknown: words such as Unknown, and -1 unless it is one of two classes."""
    options = replace(options, partial_labels=True)
    if options.missing_labels or not options.label:
        return sheet, options
    cells = sheet.with_cells([options.label]).cells
    found = set(as_text(cells[find(options.label, cells)]))
    marks, negative = sorted(filter(says_unknown, found)), sorted(found & {"-1", "-1.0"})
    if len(found - {"", *marks, *negative}) > 1:
        marks += negative
    elif negative:
        sheet = sheet.noting("-1 counts as a class; if it means unknown, leave those labels blank")
    if marks:
        remedy = Setting("missing_labels", ["WORD"], "to choose others")
        said = f"took the label {listed(marks)} for unknown"
        sheet = sheet.noting(Remark(said, (), (remedy,), Rank.CHANGES))
    return sheet, replace(options, missing_labels=marks)
