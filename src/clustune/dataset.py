"""Rows to cluster, with their classes where those are known."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from clustune.arrays import read_arrays, write_arrays
from clustune.digests import array_digest
from clustune.space import Sizes
from clustune.storage import read_about


@dataclass(frozen=True)
class Dataset:
    """`X` has one row per item, `y` each row's class or None, `notes` how they were read."""

    X: np.ndarray
    y: np.ndarray | None = None
    notes: tuple[str, ...] = ()


def class_codes(data: Dataset) -> np.ndarray | None:
    """Classes numbered by first appearance, so that renaming them changes nothing."""
    if data.y is None:
        return None
    _, first, codes = np.unique(data.y, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def sizes_of(data: Dataset) -> Sizes:
    return Sizes(len(data.X), None if data.y is None else len(np.unique(data.y)))


def facts(data: Dataset) -> dict[str, Any]:
    codes = class_codes(data)
    return {
        "rows": len(data.X),
        "features": data.X.shape[1],
        "classes": sizes_of(data).k,
        "features_checksum": array_digest(data.X),
        "labels_checksum": None if codes is None else array_digest(codes),
        "notes": list(data.notes),
    }


def summary(data: Dataset) -> str:
    classes = "no labels" if data.y is None else f"{sizes_of(data).k} classes"
    return "; ".join(
        [f"{len(data.X):,} rows, {data.X.shape[1]:,} features, {classes}", *data.notes]
    )


def write_dataset(path: Path, data: Dataset) -> None:
    write_arrays(path, {"X": data.X, "y": data.y}, facts(data))


def load_dataset(path: Path) -> Dataset:
    arrays = read_arrays(path)
    return Dataset(arrays["X"], arrays.get("y"), tuple(read_about(path)["notes"]))
