"""What 10x's Cell Ranger writes: a folder with a matrix, or an HDF5 file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from clustune.data.formats.annotated import optional, read_h5ad
from clustune.data.formats.genes import gene_sheet
from clustune.data.formats.text_files import open_text
from clustune.data.limits import check_sparse_size
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.errors import InputError, Setting, listed


def read_folder(matrix: Path, options: Options) -> Sheet:
    """`matrix` is the folder's `matrix.mtx`, whose prefix, as GEO adds one, the others share."""
    from scipy.io import mminfo, mmread

    _check_options(options, "a 10x folder")
    barcodes = [row[0] for row in _listing(matrix, "barcodes")]
    genes = _listing(matrix, "features", "genes")
    height, width, stored, *_ = mminfo(matrix)
    if (height, width) != (len(genes), len(barcodes)):
        raise InputError(
            f"{matrix.name} is {height:,} by {width:,}, but there are {len(genes):,} genes and "
            f"{len(barcodes):,} barcodes",
            "use the files of one run, without header lines",
        )
    check_sparse_size(width, stored)
    types = [row[2] if len(row) > 2 else "" for row in genes]
    names = [row[:2][-1] for row in genes]
    return _with_barcodes(gene_sheet(mmread(matrix).T, names, types, options), barcodes)


def read_h5(path: Path, options: Options) -> Sheet:
    """Version 3 has one group, "matrix"; version 2 has one for each genome."""
    with optional("h5py", "an h5 file").File(path) as file:
        if "obs" not in file:
            return _h5_sheet(file, options)
    return read_h5ad(path, options)  # under another suffix


def _h5_sheet(file: Any, options: Options) -> Sheet:
    from scipy import sparse

    groups = [file[name] for name in file if f"{name}/barcodes" in file]
    if not groups:
        raise InputError(
            "the HDF5 file holds neither a 10x matrix nor an AnnData",
            "save its table as Parquet, npy or h5ad",
        )
    _check_options(options, "a 10x file")
    barcodes = _texts(groups[0]["barcodes"])
    if any(_texts(group["barcodes"]) != barcodes for group in groups[1:]):
        raise InputError(f"the genomes {listed(file)} have different cells", "save one as h5ad")
    check_sparse_size(len(barcodes), sum(len(group["data"]) for group in groups))
    parts, names, types = [], [], []
    for group in groups:
        # Genes by cells, stored by column, is cells by genes stored by row.
        arrays = tuple(group[key][:] for key in ("data", "indices", "indptr"))
        part = sparse.csr_array(arrays, shape=tuple(group["shape"][:][::-1]))
        part.check_format()
        parts.append(part)
        if "features" in group:
            names += _texts(group["features/name"])
            types += _texts(group["features/feature_type"])
        else:
            names += _texts(group["gene_names"])
    X = sparse.hstack(parts, format="csr")
    return _with_barcodes(gene_sheet(X, names, types, options), barcodes)


def _texts(dataset: Any) -> list[str]:
    return list(dataset.asstr("utf-8")[:])


def _check_options(options: Options, source: str) -> None:
    if options.transpose:
        raise InputError(f"{source} is read with its cells as rows", Setting("transpose"))
    if options.label:
        raise InputError(f"{source} has no classes", Setting("labels", "FILE", "with them"))
    if options.layer:
        raise InputError(f"{source} has no layers", Setting("layer"))


def _with_barcodes(sheet: Sheet, barcodes: list[str]) -> Sheet:
    sheet.cells["barcode"] = barcodes
    return replace(sheet, ids=["barcode"])


def _listing(matrix: Path, *stems: str) -> list[list[str]]:
    prefix = matrix.name.rpartition("matrix.mtx")[0]
    for name in (f"{prefix}{stem}.tsv{ending}" for stem in stems for ending in ("", ".gz")):
        if (path := matrix.with_name(name)).exists():
            with open_text(path) as file:
                return [line.strip().split("\t") for line in file if line.strip()]
    raise InputError(f"there is no {prefix}{stems[0]}.tsv beside {matrix.name}", "add it")
