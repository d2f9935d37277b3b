"""Rows to cluster, with their classes where those are known."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clustune.core.digests import array_digest, digest
from clustune.core.matrix import Matrix, checksum, is_sparse
from clustune.core.sameness import sketch
from clustune.core.space import Sizes


class Routine(str):
    """A note of what a step did as it was asked to, which is no cause for a warning."""


@dataclass(frozen=True)
class Dataset:
    """`X` has one row per item, `y` each row's class or None, `notes` how they were read.

    Under `partial_labels`, an unknown class is the empty string. A sparse file gives a
    `scipy.sparse.csr_array` as `X`.
    """

    X: Matrix
    y: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    _rows: np.ndarray | None = None  # each row's place in its file's table, if some were dropped
    _other_labelings: tuple[np.ndarray, ...] = ()  # like `y`; the best match counts


def each_labeling(data: Dataset) -> list[Dataset]:
    labelings = (data.y, *data._other_labelings)
    return [replace(data, y=y, _other_labelings=()) for y in labelings]


def with_labelings(each: list[Dataset]) -> Dataset:
    return replace(each[0], _other_labelings=tuple(np.asarray(data.y) for data in each[1:]))


def class_codes(data: Dataset) -> np.ndarray | None:
    """Classes numbered by first appearance, so renaming them changes nothing; -1 if unknown."""
    if data.y is None:
        return None
    known = data.y != "" if data.y.dtype.kind == "U" else np.ones(len(data.y), bool)
    _, first, inverse = np.unique(data.y[known], return_index=True, return_inverse=True)
    codes = np.full(len(known), -1)
    codes[known] = np.argsort(np.argsort(first))[inverse]
    return codes


def sizes_of(data: Dataset) -> Sizes:
    codes = class_codes(data)
    return Sizes(data.X.shape[0], None if codes is None else int(codes.max()) + 1)


def row_numbers(data: Dataset) -> np.ndarray:
    return np.arange(1, data.X.shape[0] + 1) if data._rows is None else data._rows


def sample_rows(n: int, most: int, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).permutation(n)[:most])


def labels_checksum(data: Dataset) -> str | None:
    if data._other_labelings:
        return digest([*map(labels_checksum, each_labeling(data))])
    return None if data.y is None else array_digest(class_codes(data))


def facts(data: Dataset) -> dict[str, Any]:
    return {
        "rows": data.X.shape[0],
        "features": data.X.shape[1],
        "classes": sizes_of(data).k,
        "features_checksum": checksum(data.X),
        "labels_checksum": labels_checksum(data),
        "notes": list(data.notes),
        "sketch": sketch(data.X),
        **({"labelings": len(each_labeling(data))} if data._other_labelings else {}),
        **({"nonzero": data.X.nnz} if is_sparse(data.X) else {}),
    }


def summary(data: Dataset) -> str:
    counts = [str(sizes_of(one).k) for one in each_labeling(data)]
    classes = "no labels" if data.y is None else f"{', '.join(counts)} classes"
    classes = f"{len(counts)} labelings of {classes}" if len(counts) > 1 else classes
    return "; ".join(
        [f"{data.X.shape[0]:,} rows, {data.X.shape[1]:,} features, {classes}", *data.notes]
    )
