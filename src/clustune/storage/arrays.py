"""Named arrays in one file, with facts about them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from clustune.core.costs import Costs
from clustune.core.dataset import Dataset, facts
from clustune.core.matrix import Matrix, is_sparse
from clustune.storage.files import AnyPath, atomic, read_about, write_about

Arrays = dict[str, np.ndarray]
Index = dict[str, tuple[Arrays, Costs]]  # the pieces that an engine's trials share


def write_arrays(path: AnyPath, arrays: Mapping[str, Any], about: dict[str, Any]) -> None:
    with atomic(path) as scratch:
        with scratch.open("wb") as file:  # Given a path, numpy would add its own suffix.
            np.savez(file, **{name: array for name, array in arrays.items() if array is not None})
        write_about(scratch, about)


def read_arrays(path: AnyPath) -> Arrays:
    with np.load(path) as file:
        return {name: file[name] for name in file if not name.endswith(".json")}


def packed(X: Matrix) -> Arrays:
    """A sparse matrix is laid out as scipy's `load_npz` reads it."""
    if not is_sparse(X):
        return {"X": X}
    parts = {"data": X.data, "indices": X.indices, "indptr": X.indptr, "shape": X.shape}
    return {n: np.asarray(a) for n, a in (parts | {"format": b"csr", "_is_array": True}).items()}


def unpacked(arrays: Arrays) -> Matrix:
    if "X" in arrays:
        return arrays["X"]
    from scipy.sparse import csr_array

    return csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), tuple(arrays["shape"]))


def write_dataset(path: AnyPath, data: Dataset) -> None:
    others = np.array(data._other_labelings) if data._other_labelings else None
    arrays = {"y": data.y, "rows": data._rows, "other_labelings": others}
    write_arrays(path, packed(data.X) | arrays, facts(data))


def load_dataset(path: AnyPath) -> Dataset:
    arrays, notes = read_arrays(path), tuple(read_about(path)["notes"])
    others = tuple(arrays.get("other_labelings", ()))
    return Dataset(unpacked(arrays), arrays.get("y"), notes, arrays.get("rows"), others)


def write_index(path: AnyPath, index: Index) -> None:
    flat = {f"{piece}.{n}": a for piece, (arrays, _) in index.items() for n, a in arrays.items()}
    write_arrays(path, flat, {piece: costs for piece, (_, costs) in index.items()})


def read_index(path: AnyPath) -> Index:
    index: Index = {piece: ({}, costs) for piece, costs in read_about(path).items()}
    for name, array in read_arrays(path).items():
        piece, _, part = name.partition(".")
        index[piece][0][part] = array
    return index
