"""Excel's workbooks."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clustune.data.notation import cell_text
from clustune.data.options import Options, find
from clustune.data.sheet import Grid, Notation, Row
from clustune.errors import InputError, Setting, listed


def read_excel(path: Path, options: Options) -> Grid:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if options.sheet:
        title = find(options.sheet, sheets, "sheet")
    else:
        shown = [sheet for sheet in sheets.values() if sheet.sheet_state == "visible"]
        title, *others = [sheet.title for sheet in shown if _holds_table(sheet)] or [shown[0].title]
        if others:
            cause = f"the sheets {listed([title, *others])} hold tables"
            raise InputError(cause, Setting("sheet", title, "or another of them"))
    notes = [f"read the sheet {title!r}"] * (len(sheets) > 1)
    return Grid(_sheet_rows(sheets[title]), Notation(stores_numbers=True), notes)


def _holds_table(sheet: Any) -> bool:
    sheet.reset_dimensions()
    rows = sheet.iter_rows(max_row=200, values_only=True)
    return sum(sum(cell is not None for cell in row) > 1 for row in rows) > 2


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table off.
    width = 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        width = max(width, len(row))
        yield number, [*map(cell_text, row), *[""] * (width - len(row))]
