"""Excel's workbooks."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from clustune.core.size import MAX_ROWS, check_size
from clustune.data.limits import check_text_size
from clustune.data.notation import cell_text
from clustune.data.options import Options, find
from clustune.data.sheet import Grid, Notation, Row, Span
from clustune.errors import InputError, Setting, listed


@dataclass(frozen=True)
class _Layout:
    height: int  # as far as cells hold something; mere formatting may reach much further
    width: int
    merged: list[Span]
    uncomputed: list[tuple[int, int]]


def read_excel(path: Path, options: Options) -> Grid:
    from openpyxl import load_workbook

    _check_unpacked(path)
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
    layout = _layout(sheets[title], _awaits_calculation(path))
    check_size(layout.height, 1)
    rows = _sheet_rows(sheets[title], layout)
    return Grid(rows, Notation(stores_numbers=True), notes, layout.merged, layout.uncomputed)


def _check_unpacked(path: Path) -> None:
    """Count the rows by their tags, since openpyxl may parse them all just to open the workbook."""
    with zipfile.ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        check_text_size(sum(part.file_size for part in parts))
        for part in (part for part in parts if part.file_size > len("<row/>") * MAX_ROWS):
            rows = 0
            with archive.open(part) as file:
                while chunk := file.read(1 << 22):
                    rows += sum(map(chunk.count, (b"<row ", b"<row>", b":row ")))
            check_size(rows, 1)


def _awaits_calculation(path: Path) -> bool:
    """Whether a library wrote it. openpyxl would say so of any workbook that is silent on this."""
    with zipfile.ZipFile(path) as archive:
        name = "xl/workbook.xml"
        return name in archive.namelist() and b'fullCalcOnLoad="1"' in archive.read(name)


def _layout(sheet: Any, awaits: bool) -> _Layout:
    """What openpyxl tells only of a workbook that it holds whole, at many times the memory."""
    from openpyxl.utils.cell import coordinate_to_tuple
    from openpyxl.worksheet.cell_range import CellRange
    from openpyxl.xml.constants import SHEET_MAIN_NS

    space = f"{{{SHEET_MAIN_NS}}}"
    merged = []
    number = height = width = 0
    stored: dict[str, str] = {}
    with sheet._get_source() as source:
        for _, element in ElementTree.iterparse(source):
            if element.tag == f"{space}mergeCell":
                left, top, right, bottom = CellRange(element.attrib["ref"]).bounds
                merged.append(Span(range(top, bottom + 1), range(left - 1, right)))
            elif element.tag == f"{space}row":
                number = int(float(element.get("r", number + 1)))
                if used := [place for place, cell in enumerate(element) if len(cell)]:
                    name = element[used[-1]].get("r")
                    column = coordinate_to_tuple(name)[1] if name else used[-1] + 1
                    height, width = number, max(width, column)
                element.clear()
            elif element.tag == f"{space}c" and element.find(f"{space}f") is not None:
                is_text = element.get("t") in ("str", "inlineStr")  # which may well be empty
                stored[element.get("r", "A1")] = (
                    "text" if is_text else element.findtext(f"{space}v", "")
                )
    placeholders = awaits and set(stored.values()) == {"0"}  # as XlsxWriter leaves them
    cells = [coordinate_to_tuple(cell) for cell in stored if placeholders or not stored[cell]]
    return _Layout(height, width, merged, [(row, column - 1) for row, column in cells])


def _holds_table(sheet: Any) -> bool:
    sheet.reset_dimensions()
    rows = sheet.iter_rows(max_row=200, values_only=True)
    return sum(len(row) - row.count(None) > 1 for row in rows) > 2


def _sheet_rows(sheet: Any, layout: _Layout) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table off.
    width = 0
    for number, whole in enumerate(sheet.iter_rows(max_row=layout.height, values_only=True), 1):
        if row := whole[: layout.width]:
            width = max(width, len(row))
            yield number, [*map(cell_text, row), *[""] * (width - len(row))]
