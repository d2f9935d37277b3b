"""The result tables: their columns, and Parquet files stamped with a format version."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from clustune.digests import canonical
from clustune.errors import InputError
from clustune.storage import atomic

FORMAT = 1
_STAMP = b"clustune.format"
_NAMES = {"dataset": "object", "method": "object"}
COLUMNS = {
    "trials": {
        **_NAMES,
        "search": "object",
        "seed": "int64",
        "trial": "int64",
        "params": "object",
        "status": "object",
        "score": "float64",
        "n_clusters": "Int64",
        "noise": "float64",
        "seconds": "float64",
        "random_state": "Int64",
        "error": "object",
        "partition": "object",
    },
    "curves": {
        **_NAMES,
        "search": "object",
        "t": "int64",
        **dict.fromkeys(["eom", "low", "high"], "float64"),
    },
    "agreement": {
        **_NAMES,
        "trials": "int64",
        "identical": "int64",
        "lowest_ari": "float64",
        "agrees": "bool",
    },
    "selection": {
        **_NAMES,
        "selector": "object",
        "t": "int64",
        **dict.fromkeys(["expected", "low", "high"], "float64"),
    },
    "tuning": {
        **_NAMES,
        **dict.fromkeys(["default_score", "eom_1", "eom_max_t", "degenerate"], "float64"),
        **dict.fromkeys(["tries_to_95", "tries_for_best", "labels_needed"], "Int64"),
        **dict.fromkeys(["at_bounds", "best_selector"], "object"),
    },
    "ranks": {
        "t": "int64",
        "method": "object",
        "rank": "float64",
        "eom": "float64",
        "units": "int64",
    },
    "comparison": {
        "t": "int64",
        **dict.fromkeys(["method", "other"], "object"),
        **dict.fromkeys(["lead", "effect", "p", "p_holm", "friedman_p"], "float64"),
        "significant": "bool",
    },
    "importance": {
        **_NAMES,
        "parameters": "object",
        **dict.fromkeys(["share", "spread", "r2"], "float64"),
    },
}


def table(kind: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(COLUMNS[kind])).astype(COLUMNS[kind])


def combine(kind: str, parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    filled = [part[list(COLUMNS[kind])].astype(COLUMNS[kind]) for part in parts if len(part)]
    return pd.concat(filled, ignore_index=True) if filled else table(kind, [])


def write_table(path: Path, frame: pd.DataFrame, provenance: Any = None) -> None:
    arrow = pa.Table.from_pandas(frame, preserve_index=False)
    stamps = {_STAMP: str(FORMAT), b"clustune.provenance": canonical(provenance)}
    arrow = arrow.replace_schema_metadata({**arrow.schema.metadata, **stamps})
    # Only a dictionary keeps the order of categories; for other columns it adds to the size.
    ordered = [field.name for field in arrow.schema if pa.types.is_dictionary(field.type)]
    packing = {"compression": "zstd", "compression_level": 12, "use_dictionary": ordered}
    with atomic(path) as scratch:
        pq.write_table(arrow, scratch, **packing, write_page_checksum=True)


def read_table(path: Path) -> pd.DataFrame:
    arrow = pq.ParquetFile(path, page_checksum_verification=True).read()
    if int((arrow.schema.metadata or {}).get(_STAMP, FORMAT)) > FORMAT:
        raise InputError(f"{path} was written by a newer clustune; upgrade to read it")
    return arrow.to_pandas()
