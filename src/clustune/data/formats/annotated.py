"""AnnData: in an h5ad file, in a zarr store or in memory."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from clustune.core.size import check_size
from clustune.data.formats.genes import gene_sheet
from clustune.data.options import Options, find
from clustune.data.sheet import Sheet, matrix_sheet
from clustune.errors import InputError, Setting

_TYPE_COLUMNS = ("feature_types", "feature_type")


def optional(module: str, form: str) -> Any:
    """anndata, or a library that comes with it."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(f"reading {form} needs {module}", f"run `pip install {module}`") from None


def read_h5ad(path: Path, options: Options) -> Sheet:
    anndata = optional("anndata", "h5ad")
    with optional("h5py", "h5ad").File(path) as file:
        has_x = "X" in file
    data = anndata.read_h5ad(path, backed="r" if has_x else None)
    try:
        return _sheet(data, has_x, options)
    finally:
        data.file.close()


def is_zarr(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("zarr.json", ".zgroup", ".zarray"))


def read_zarr(folder: Path, options: Options) -> Sheet:
    store = optional("zarr", "a zarr store").open(str(folder), mode="r")
    if hasattr(store, "shape"):  # a lone array
        return _array_sheet(store, options)
    if "obs" not in store:
        raise InputError("the zarr store holds no AnnData", "give the folder of one of its arrays")
    data = optional("anndata", "a zarr store").read_zarr(folder)
    return _sheet(data, data.X is not None, options)


def _array_sheet(array: Any, options: Options) -> Sheet:
    if options.layer:
        raise InputError("a lone array has no layers", Setting("layer"))
    if array.ndim not in (1, 2):
        raise InputError(f"the array has shape {array.shape}", "save it with one row per item")
    X = loaded(array)
    return matrix_sheet([X.T if options.transpose else X])


def _sheet(data: Any, has_x: bool, options: Options) -> Sheet:
    if options.transpose:
        raise InputError("an AnnData is read with its obs as rows", Setting("transpose"))
    keys = _array_keys(data, options)
    if "X" not in keys and options.layer:
        raise InputError("a layer takes the place of X, which is not used", Setting("layer"))
    sheets = [
        _main_sheet(data, has_x, options) if key == "X" else matrix_sheet([loaded(data.obsm[key])])
        for key in keys
    ]
    sheet = sheets[0]
    if len(sheets) > 1:
        parts = [part.block.X if part.block else part.cells.to_numpy() for part in sheets]
        sheet = matrix_sheet(parts).noting(*(note for part in sheets for note in part.notes))
    if sheet.block and not _names_variables(data, options):
        sheet = replace(sheet, block=replace(sheet.block, chosen=True))
    if not data.obs_names.str.isdecimal().all():  # A mere count would match the wrong ids.
        sheet.cells["obs_names"] = data.obs_names
    sheet = replace(sheet, ids=list(sheet.cells))
    if options.label and not options.labels:
        sheet.cells[options.label] = data.obs[find(options.label, data.obs, "obs column")].array
    for name in (name for name in options.describe if name in data.obs):
        sheet.cells[name] = data.obs[name].array
    return sheet


def _names_variables(data: Any, options: Options) -> bool:
    """Whether `features` names columns of X, rather than arrays."""
    names = set(options.features) - {"X", *data.obsm}
    return not names.isdisjoint(data.var_names)


def _array_keys(data: Any, options: Options) -> list[str]:
    if not options.features or _names_variables(data, options):
        return ["X"]
    keys = (find(key, ["X", *data.obsm], "obsm key") for key in options.features)
    return list(dict.fromkeys(keys))


def _main_sheet(data: Any, has_x: bool, options: Options) -> Sheet:
    layer = _layer(data, options.layer, has_x)
    if layer in data.layers:
        sheet = variables_sheet(loaded(data.layers[layer]), data.var, options)
    else:
        holder = data.raw if layer == "raw" else data  # raw has variables of its own.
        sheet = variables_sheet(loaded(holder.X), holder.var, options)
    unasked = layer != "X" and not options.layer
    return sheet.noting(f"read the layer {layer!r}") if unasked else sheet


def variables_sheet(X: Any, var: Any, options: Options) -> Sheet:
    types: Any = next((var[name] for name in _TYPE_COLUMNS if name in var), [])
    return gene_sheet(X, var.index, types, options)


def _layer(data: Any, wanted: str | None, has_x: bool) -> str:
    layers = list(data.layers)
    if data.raw is not None and "raw" not in layers:
        layers.append("raw")
    if has_x and wanted in (None, "X"):
        return "X"
    if wanted and not layers:
        raise InputError(f"there is no layer {wanted!r}, nor any other", Setting("layer", "X"))
    if wanted:
        return find(wanted, layers, "layer")
    if len(usual := list(data.layers) or layers) == 1:
        return usual[0]
    ways = [Setting("layer", name) for name in layers]
    ways += [Setting("features", [key]) for key in data.obsm]
    raise InputError("it has no X", "save it with one", *ways)


def loaded(X: Any) -> Any:
    if hasattr(X, "format"):  # sparse, in memory or on disk
        return X.to_memory() if hasattr(X, "to_memory") else X
    check_size(X.shape[0], int(np.prod(X.shape[1:])))
    return np.asarray(X[:])
