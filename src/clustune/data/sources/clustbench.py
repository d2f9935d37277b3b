"""The sets of Gagolewski's benchmark suite. Their licence lets us fetch them, but not ship them."""

import gzip
import hashlib
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clustune.core.dataset import Dataset
from clustune.data.sources import downloads
from clustune.errors import InputError

_COMMIT = "ee6d7a28eb0ff922d29b618b595795a45f1b5cb8"  # the tag v1.1.0
SERVER = f"https://raw.githubusercontent.com/gagolews/clustering-data-v1/{_COMMIT}"


def clustbench_table(source: dict[str, Any], network: dict[str, Any]) -> pd.DataFrame:
    """The features, then a column for each reference labeling."""
    labelings = [f"labels{number}" for number in range(source["labelings"])]
    files = [f"{source['clustbench']}.{part}.gz" for part in ("data", *labelings)]
    if "copy" in source:
        copies = [Path(source["copy"]).with_name(Path(file).name) for file in files]
        if absent := [path for path in copies if not path.exists()]:
            raise InputError(f"the mirror lacks {absent[0]}", "copy the battery's folder whole")
        packed = [path.read_bytes() for path in copies]
    else:
        server = (network["clustbench_server"] or SERVER).rstrip("/")
        packed = [downloads.content(f"{server}/{file}", network) for file in files]
    texts = [*map(gzip.decompress, packed)]
    if checksum(texts) != source["sha256"]:
        raise InputError(
            "its files do not have the checksum of clustbench 1.1.0",
            "get them again",
            "give them a name of your own and a path",
        )
    X, *classes = (np.loadtxt(io.BytesIO(text), ndmin=2) for text in texts)
    table = pd.DataFrame(X).add_prefix("x")
    return table.assign(**{n: c[:, 0].astype(int) for n, c in zip(labelings, classes, strict=True)})


def checksum(texts: Iterable[bytes]) -> str:
    """Of the content, since two programs may gzip it differently."""
    return hashlib.sha256(b"".join(texts)).hexdigest()[:32]


def clustbench_dataset(table: pd.DataFrame) -> Dataset:
    """The class 0 marks noise, which counts as unknown."""
    labels = table.filter(like="labels")
    first, *others = (np.where(y == 0, "", y.to_numpy(str)) for _, y in labels.items())
    X = np.ascontiguousarray(table.drop(columns=labels.columns))
    return Dataset(X, first, _other_labelings=tuple(others))
