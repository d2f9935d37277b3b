"""Parquet files, folders of their parts, and Arrow's own files and streams."""

import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from clustune.core.size import check_size
from clustune.data.formats.arrow_types import to_frame
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.errors import InputError, listed


def read_parquet(path: Path, options: Options) -> Sheet:
    file = pq.ParquetFile(path)
    check_size(file.metadata.num_rows, file.metadata.num_columns)
    return _without_index(to_frame(file.read()))


def read_arrow(path: Path, options: Options) -> Sheet:
    """Feather is Arrow's file format. Streams are often saved under the same suffix."""
    from pyarrow import feather

    with path.open("rb") as file:
        is_file = file.read(6).startswith((b"ARROW1", b"FEA1"))
        file.seek(0)
        table = feather.read_table(file) if is_file else pa.ipc.open_stream(file).read_all()
    check_size(*table.shape)
    return _without_index(to_frame(table))


def read_parts(folder: Path, parts: list[Path]) -> Sheet:
    """Parts in the order of their numbers. Folders such as `type=a` give a column."""
    from pyarrow import dataset

    paths = sorted(map(str, parts), key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p))
    schemas = [pq.read_schema(path) for path in paths]
    for path, schema in zip(paths, schemas, strict=True):
        if odd := sorted(set(schema.names) ^ set(schemas[0].names)):
            pair = f"{Path(paths[0]).name} and {Path(path).name}"
            raise InputError(
                f"only one of {pair} has {listed(odd)}", "keep one table in the folder"
            )
    layout = {"partitioning": "hive", "partition_base_dir": str(folder)}
    # A column may hold whole numbers, or nothing, in the first part alone.
    schemas.append(dataset.dataset(paths, **layout).schema)
    whole = dataset.dataset(
        paths, pa.unify_schemas(schemas, promote_options="permissive"), **layout
    )
    check_size(whole.count_rows(), len(whole.schema))
    return _without_index(to_frame(whole.to_table()))


def _without_index(frame: pd.DataFrame) -> Sheet:
    if isinstance(frame.index, pd.RangeIndex) and not frame.index.name:
        return Sheet(frame.reset_index(drop=True))
    # The index that pandas saved is no feature, but it may hold the labels or match them to rows.
    names = [
        n if n and n not in frame else f"Unnamed: {i}" for i, n in enumerate(frame.index.names)
    ]
    return Sheet(frame.reset_index(names=names), ids=names)
