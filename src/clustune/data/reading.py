"""From a user's file, of any supported format, to its tidy sheet."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from clustune.data.formats import (
    annotated,
    arff,
    arrays,
    delimited,
    excel,
    folders,
    json,
    parquet,
    statistical,
    tenx,
)
from clustune.data.formats.records import flat_sheet
from clustune.data.notation import as_text
from clustune.data.options import Options
from clustune.data.sheet import Grid, Notation, Sheet
from clustune.data.tidying.label_files import match_labels
from clustune.data.tidying.layout import find_table
from clustune.data.tidying.totals import settle_totals
from clustune.errors import InputError, Setting, blame, describe, listed

Reader = Callable[[Path, Options], Grid | Sheet]


_READERS: dict[str, Reader] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".data", ".dat"], delimited.read_delimited),
    **dict.fromkeys([".jsonl", ".ndjson"], json.read_json_lines),
    **dict.fromkeys([".parquet", ".pq"], parquet.read_parquet),
    **dict.fromkeys([".xlsx", ".xlsm"], excel.read_excel),
    **dict.fromkeys([".feather", ".arrow", ".arrows", ".ipc"], parquet.read_arrow),
    ".json": json.read_json,
    ".arff": arff.read_arff,
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
    ".h5ad": annotated.read_h5ad,
    ".zarr": annotated.read_zarr,
    ".h5": tenx.read_h5,
    ".dta": statistical.read_stata,
    ".sas7bdat": statistical.read_sas,
    ".xpt": statistical.read_sas_transport,
}


WITH_LAYERS = (".h5ad", ".h5", ".zarr")  # the formats that may hold an AnnData

# The formats that need a library which clustune lacks, and the way out of each.
_UNREAD = {
    **dict.fromkeys([".sav", ".zsav", ".por"], ("an SPSS file", "save it as CSV or Stata's .dta")),
    **dict.fromkeys([".rds", ".rda", ".rdata"], ("an R file", "save it as CSV, Parquet or h5ad")),
    **dict.fromkeys([".pkl", ".pickle"], ("a pickle, which can run code", "save it as Parquet")),
    ".xls": ("an Excel 97-2003 workbook (.xls)", "save it as .xlsx or CSV"),
    ".xlsb": ("a binary Excel workbook (.xlsb)", "save it as .xlsx or CSV"),
    ".ods": ("an OpenDocument spreadsheet (.ods)", "save it as .xlsx or CSV"),
    ".numbers": ("a Numbers spreadsheet", "export it as .xlsx or CSV"),
    ".mat": ("a MATLAB file", "save it as CSV or Parquet"),
    ".loom": ("a loom file", "save it as h5ad"),
    ".h5mu": ("a MuData file", "save one of its modalities as h5ad"),
    ".mtx": ("an .mtx file alone", "give the folder that holds it, with its barcodes and genes"),
}


def format_of(path: Path) -> str:
    if path.is_dir():
        return ".zarr" if annotated.is_zarr(path) else "folder"
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _reader_of(form: str) -> Reader:
    if form in _UNREAD:
        name, way_out = _UNREAD[form]
        raise InputError(f"cannot read {name}", way_out)
    if form == "folder":
        return folders.read_folder
    if form not in _READERS:
        raise InputError(f"cannot read {form or 'such'} files", f"save as {listed(_READERS, 30)}")
    return _READERS[form]


def read_file(path: Path, options: Options) -> Sheet:
    if not path.exists():
        raise InputError(f"there is no {path}", "check its name and folder")
    form = format_of(path)
    reader = _reader_of(form)
    if options.layer and form not in WITH_LAYERS:
        raise InputError("only an h5ad file or a zarr store has layers", Setting("layer"))
    try:
        sheet = _as_sheet(reader(path, options), options)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        kind = "folder" if path.is_dir() else f"{form} file"
        raise InputError(f"not a readable {kind} ({describe(error)})", "save it again") from error
    if isinstance(sheet.cells.index, pd.RangeIndex):
        sheet.cells.index += 1
    sheet.cells.columns = sheet.cells.columns.map(str)
    return sheet


def _as_sheet(found: Grid | Sheet, options: Options) -> Sheet:
    if isinstance(found, Sheet):
        if found.block:  # A matrix is transposed by its reader.
            return found
        if not options.transpose:
            return flat_sheet(found, options)
        cells = zip(*(as_text(column) for _, column in found.cells.items()), strict=True)
        rows = [[str(name) for name in found.cells], *map(list, cells)]
        found = Grid(enumerate(rows, 1), Notation(stores_numbers=True))
    return find_table(found, options)


def read_sheet(path: Path, options: Options) -> tuple[Sheet, Options]:
    """The file's items. The labels of a second file, if there is one, become a column."""
    if not options.labels:
        return settle_totals(read_file(path, options), options), options
    sheet = settle_totals(read_file(path, replace(options, label=None)), options)
    second = Path(options.labels)
    with blame(second.name):
        labels = _read_labels(second, options.label)
        table = labels.with_cells(labels.names).cells
        sheet.cells["(label)"], key = match_labels(sheet, table, options.label)
    sheet = sheet.noting(f"matched the labels by {repr(key) if key else 'position'}")
    return sheet, replace(options, label="(label)", drop=[*options.drop, *filter(None, [key])])


def _read_labels(path: Path, label: str | None) -> Sheet:
    try:
        return read_file(path, Options(label=label, header=bool(label)))
    except InputError as error:
        # Options apply to the first file, so none would help with this one.
        ways = [way for way in error.remedies if not isinstance(way, Setting)]
        ways = ways or ["save the labels alone, as a CSV file"]
        raise InputError(error.cause, *ways) from error.__cause__
