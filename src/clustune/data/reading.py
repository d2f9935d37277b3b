"""From a user's file, of any supported format, to its tidy sheet."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from clustune.core.digests import files_in
from clustune.data.formats import arff, arrays, delimited, excel, json, parquet, single_cell
from clustune.data.notation import as_text
from clustune.data.options import Options
from clustune.data.sheet import Grid, Notation, Sheet
from clustune.data.tidying.label_files import match_labels
from clustune.data.tidying.layout import find_table
from clustune.data.tidying.totals import settle_totals
from clustune.errors import InputError, Setting, blame, describe, listed

Reader = Callable[[Path, Options], Grid | Sheet]


def _read_folder(folder: Path, options: Options) -> Sheet:
    files = files_in(folder)
    matrices = [path for path in files if path.name.endswith(("matrix.mtx", "matrix.mtx.gz"))]
    if len({str(path).removesuffix(".gz") for path in matrices}) > 1:
        found = listed(path.relative_to(folder) for path in matrices)
        raise InputError(f"it holds several matrices, {found}", "give a folder with one")
    if matrices:
        return single_cell.read_10x(matrices[0], options)
    parts = [p for p in files if p.suffix.lower() in (".parquet", ".pq") and p.name[0] != "_"]
    if not parts:
        raise InputError("the folder has neither a 10x matrix.mtx nor Parquet parts", "name a file")
    return parquet.read_parts(folder, parts)


_READERS: dict[str, Reader] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".data", ".dat"], delimited.read_delimited),
    **dict.fromkeys([".jsonl", ".ndjson"], json.read_json_lines),
    **dict.fromkeys([".parquet", ".pq"], parquet.read_parquet),
    **dict.fromkeys([".xlsx", ".xlsm"], excel.read_excel),
    ".json": json.read_json,
    ".arff": arff.read_arff,
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
    ".h5ad": single_cell.read_h5ad,
}


def format_of(path: Path) -> str:
    return "folder" if path.is_dir() else Path(path.name.lower().removesuffix(".gz")).suffix


def read_file(path: Path, options: Options) -> Sheet:
    if not path.exists():
        raise InputError(f"there is no {path}", "check its name and folder")
    form = format_of(path)
    if not (reader := _read_folder if path.is_dir() else _READERS.get(form)):
        if form == ".mtx":
            raise InputError("give the folder that holds it, with its barcodes and genes")
        raise InputError(f"cannot read {form or 'such'} files", f"save as {listed(_READERS, 20)}")
    if options.layer and form != ".h5ad":
        raise InputError("only an h5ad file has layers", Setting("layer"))
    try:
        sheet = _as_sheet(reader(path, options), options)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        kind = form if path.is_dir() else f"{form} file"
        raise InputError(f"not a readable {kind} ({describe(error)})", "save it again") from error
    if isinstance(sheet.cells.index, pd.RangeIndex):
        sheet.cells.index += 1
    sheet.cells.columns = sheet.cells.columns.map(str)
    return sheet


def _as_sheet(found: Grid | Sheet, options: Options) -> Sheet:
    if isinstance(found, Sheet):
        if found.block or not options.transpose:  # A matrix is transposed by its reader.
            return found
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
        labels = read_file(second, Options(label=options.label, header=bool(options.label)))
        table = labels.with_cells(labels.names).cells
        sheet.cells["(label)"], key = match_labels(sheet, table, options.label)
    sheet = sheet.noting(f"matched the labels by {repr(key) if key else 'position'}")
    return sheet, replace(options, label="(label)", drop=[*options.drop, *filter(None, [key])])
