"""Cells by genes: AnnData files and 10x folders."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from clustune.core.size import check_size
from clustune.data.formats.text_files import open_text
from clustune.data.limits import check_sparse_size
from clustune.data.options import Options, find
from clustune.data.sheet import Sheet, matrix_sheet
from clustune.errors import InputError, Setting, listed


def read_h5ad(path: Path, options: Options) -> Sheet:
    if options.transpose:
        raise InputError("an h5ad file is read with its obs as rows", Setting("transpose"))
    try:
        import anndata
        import h5py
    except ImportError:
        raise InputError("reading h5ad needs anndata; run `pip install anndata`") from None

    with h5py.File(path) as file:
        has_x = "X" in file
    data = anndata.read_h5ad(path, backed="r" if has_x else None)
    try:
        keys = [find(key, ["X", *data.obsm], "obsm key") for key in options.features or ["X"]]
        keys = list(dict.fromkeys(keys))
        if options.layer and "X" not in keys:
            raise InputError("a layer takes the place of X, which is not used", Setting("layer"))
        layer = _layer(data, options.layer, has_x) if "X" in keys else None
        main = data.layers[layer] if layer else data.X if has_x else None
        blocks = [_loaded(main if key == "X" else data.obsm[key]) for key in keys]
        sheet = matrix_sheet(blocks, data.var_names if keys == ["X"] else None, chosen=True)
        if not data.obs_names.str.isdecimal().all():  # A mere count would match the wrong ids.
            sheet.cells["obs_names"] = data.obs_names
        sheet = replace(sheet, ids=list(sheet.cells))
        if options.label and not options.labels:
            sheet.cells[options.label] = data.obs[find(options.label, data.obs, "obs column")].array
    finally:
        data.file.close()
    return sheet.noting(f"read the layer {layer!r}") if layer and not options.layer else sheet


def _layer(data: Any, wanted: str | None, has_x: bool) -> str | None:
    layers = list(data.layers)
    if wanted and not layers:
        raise InputError(f"there is no layer {wanted!r}, nor any other", Setting("layer"))
    if wanted or has_x:
        return wanted and find(wanted, layers, "layer")
    if len(layers) == 1:
        return layers[0]
    ways = [Setting("layer", name) for name in layers]
    ways += [Setting("features", [key]) for key in data.obsm]
    raise InputError("it has no X", "save it with one", *ways)


def _loaded(X: Any) -> Any:
    if hasattr(X, "format"):  # sparse, in memory or on disk
        return X.to_memory() if hasattr(X, "to_memory") else X
    check_size(X.shape[0], int(np.prod(X.shape[1:])))
    return np.asarray(X[:])


def read_10x(matrix: Path, options: Options) -> Sheet:
    """`matrix` is the folder's `matrix.mtx`, whose prefix, as GEO adds one, the others share."""
    from scipy.io import mminfo, mmread

    if options.transpose:
        raise InputError("a 10x folder is read with its cells as rows", Setting("transpose"))
    if options.label:
        raise InputError("a 10x folder has no classes", Setting("labels", "FILE", "with them"))
    barcodes = [row[0] for row in _listing(matrix, "barcodes")]
    genes = _listing(matrix, "features", "genes")
    height, width, stored, *_ = mminfo(matrix)
    if (height, width) != (len(genes), len(barcodes)):
        raise InputError(
            f"{matrix.name} is {height:,} by {width:,}, but there are {len(genes):,} genes and "
            f"{len(barcodes):,} barcodes; use the files of one run, without header lines"
        )
    check_sparse_size(width, stored)
    X, notes = mmread(matrix).T, []
    kinds = np.array([row[2] if len(row) > 2 else "" for row in genes])
    names = np.array([row[:2][-1] for row in genes])
    # Antibody counts and peaks have scales of their own.
    if (wanted := kinds == "Gene Expression").any() and not wanted.all():
        X, names = X.tocsr()[:, np.flatnonzero(wanted)], names[wanted]
        notes.append(
            f"left out {(~wanted).sum():,} features of {listed(np.unique(kinds[~wanted]))}"
        )
    sheet = matrix_sheet([X], names)
    sheet.cells["barcode"] = barcodes
    return replace(sheet, ids=["barcode"], notes=notes)


def _listing(matrix: Path, *stems: str) -> list[list[str]]:
    prefix = matrix.name.rpartition("matrix.mtx")[0]
    for name in (f"{prefix}{stem}.tsv{ending}" for stem in stems for ending in ("", ".gz")):
        if (path := matrix.with_name(name)).exists():
            with open_text(path) as file:
                return [line.strip().split("\t") for line in file if line.strip()]
    raise InputError(f"there is no {prefix}{stems[0]}.tsv beside {matrix.name}; add it")
