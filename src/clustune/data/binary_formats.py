"""Tables saved as Parquet, Excel, numpy or AnnData."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from clustune.data.grid import Row, grid_table
from clustune.data.limits import check_size
from clustune.data.options import Options, find
from clustune.errors import InputError, listed


def read_parquet(path: Path, options: Options) -> pd.DataFrame:
    file = pq.ParquetFile(path)
    check_size(file.metadata.num_rows, file.metadata.num_columns)
    frame = file.read().to_pandas()
    if isinstance(frame.index, pd.RangeIndex) and not frame.index.name:
        return frame.reset_index(drop=True)
    # The index that pandas saved is no feature, but it may hold the labels or match them to rows.
    names = [
        n if n and n not in frame else f"Unnamed: {i}" for i, n in enumerate(frame.index.names)
    ]
    frame = frame.reset_index(names=names)
    frame.attrs["ids"] = names
    return frame


def read_excel(path: Path, options: Options) -> pd.DataFrame:
    from openpyxl import load_workbook

    with path.open("rb") as file:
        book = load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if options.sheet:
            title = find(options.sheet, sheets, "sheet")
        else:
            shown = [s for s in sheets.values() if s.sheet_state == "visible"]
            titles = [sheet.title for sheet in shown if _holds_table(sheet)] or [shown[0].title]
            if len(titles) > 1:
                raise InputError(f"the sheets {listed(titles)} hold tables; name one with sheet:")
            title = titles[0]
        frame = grid_table(_sheet_rows(sheets[title]), options)
    frame.attrs["stores_numbers"] = True
    frame.attrs["notes"] += [f"read the sheet {title!r}"] * (len(sheets) > 1)
    return frame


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


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def _read_array(file: IO[bytes]) -> np.ndarray:
    formats = np.lib.format
    old = formats.read_magic(file) == (1, 0)
    shape, _, dtype = (formats.read_array_header_1_0 if old else formats.read_array_header_2_0)(
        file
    )
    if dtype.hasobject:
        raise InputError("it holds Python objects, which are unsafe to load; save numbers or str")
    if len(shape) not in (1, 2):
        raise InputError(f"the array has shape {shape}; save it with one row per item")
    check_size(shape[0], shape[-1] if len(shape) == 2 else 1)
    file.seek(0)
    return formats.read_array(file)


def _matrix_frame(X: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame(X).rename(columns=str)
    frame.attrs["matrix"] = X.dtype.kind in "biuf"
    return frame


def read_npy(path: Path, options: Options) -> pd.DataFrame:
    with path.open("rb") as file:
        return _matrix_frame(_read_array(file))


def read_npz(path: Path, options: Options) -> pd.DataFrame:
    with zipfile.ZipFile(path) as archive:
        keys = [name.removesuffix(".npy") for name in archive.namelist()]
        label = find(options.label, keys, "array") if options.label and not options.labels else None
        others = [key for key in keys if key != label]
        wanted = options.features[0] if options.features else others[0] if len(others) == 1 else "X"
        frame = _matrix_frame(_read_array(archive.open(f"{find(wanted, keys, 'array')}.npy")))
        frame.attrs["features_chosen"] = True
        if label:
            y = _read_array(archive.open(f"{label}.npy")).ravel()
            if len(y) != len(frame):
                raise InputError(f"there are {len(frame)} rows but {len(y)} labels in {label!r}")
            frame[label] = y.astype(str) if y.dtype.kind == "S" else y
    return frame


def read_h5ad(path: Path, options: Options) -> pd.DataFrame:
    try:
        import anndata
    except ImportError:
        raise InputError("reading h5ad needs anndata; run `pip install anndata`") from None

    data = anndata.read_h5ad(path, backed="r")
    try:
        key = find(next(iter(options.features), "X"), ["X", *data.obsm], "obsm key")
        X = data.X if key == "X" else data.obsm[key]
        check_size(*X.shape)
        X = X[:]
        frame = _matrix_frame(X.toarray() if hasattr(X, "toarray") else np.asarray(X))
        frame.attrs["features_chosen"] = True
        if options.label and not options.labels:
            frame[options.label] = data.obs[find(options.label, data.obs, "obs column")].array
    finally:
        data.file.close()
    return frame
