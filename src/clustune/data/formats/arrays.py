"""Arrays saved by numpy, and sparse matrices saved by scipy."""

import zipfile
from pathlib import Path
from typing import IO

import numpy as np

from clustune.core.size import check_size
from clustune.data.limits import check_sparse_size
from clustune.data.options import Options, find
from clustune.data.sheet import Sheet, matrix_sheet
from clustune.errors import InputError


def _read_array(file: IO[bytes]) -> np.ndarray:
    formats = np.lib.format
    old = formats.read_magic(file) == (1, 0)
    shape, _, dtype = (formats.read_array_header_1_0 if old else formats.read_array_header_2_0)(
        file
    )
    if dtype.hasobject:
        raise InputError("it holds Python objects, which are unsafe to load", "save numbers or str")
    if len(shape) not in (1, 2):
        raise InputError(f"the array has shape {shape}", "save it with one row per item")
    check_size(shape[0], shape[-1] if len(shape) == 2 else 1)
    file.seek(0)
    return formats.read_array(file)


def read_npy(path: Path, options: Options) -> Sheet:
    with path.open("rb") as file:
        X = _read_array(file)
    return matrix_sheet([X.T if options.transpose else X])


def read_npz(path: Path, options: Options) -> Sheet:
    with zipfile.ZipFile(path) as archive:
        keys = [name.removesuffix(".npy") for name in archive.namelist()]
        label = find(options.label, keys, "array") if options.label and not options.labels else None
        others = [key for key in keys if key != label]
        if is_sparse := {"format", "shape", "data"} <= set(keys):
            from scipy.sparse import load_npz

            rows = _read_array(archive.open("shape.npy"))[-1 if options.transpose else 0]
            check_sparse_size(int(rows), archive.getinfo("data.npy").file_size // 8)
            blocks = [load_npz(path)]
        else:
            wanted = options.features or (others if len(others) == 1 else ["X"])
            names = dict.fromkeys(find(name, keys, "array") for name in wanted)
            if label in names and len(names) > 1:
                raise InputError(f"{label!r} is the label", "do not name it as a feature too")
            blocks = [_read_array(archive.open(f"{name}.npy")) for name in names]
        blocks = [block.T if options.transpose else block for block in blocks]
        sheet = matrix_sheet(blocks, chosen=not is_sparse)
        if label:
            y = _read_array(archive.open(f"{label}.npy")).ravel()
            if len(y) != (rows := len(sheet.cells)):
                raise InputError(f"there are {rows} rows but {len(y)} labels in {label!r}")
            sheet.cells[label] = y.astype(str) if y.dtype.kind == "S" else y
    return sheet
