"""The result tables: their columns, and Parquet files stamped with a format version."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from clustune.core.digests import canonical
from clustune.core.metric import OTHER_SCORE
from clustune.errors import InputError
from clustune.storage.files import AnyPath, atomic
from clustune.storage.folders import TABLES_FORMAT

_STAMP, _PROVENANCE = b"clustune.format", b"clustune.provenance"
_TEXT = pd.Series([""]).dtype.name  # as this pandas reads it from Parquet: object, or from 3 on str
_TYPES = {"": _TEXT, "f": "float64", "i": "int64", "i?": "Int64", "b": "bool"}
_TABLES = {
    "trials": "dataset method search seed:i trial:i params status score:f n_clusters:i? noise:f "
    "seconds:f random_state:i? error partition",
    "curves": "dataset method search t:i eom:f low:f high:f",
    "cost_curves": "dataset method seconds:f eom:f low:f high:f timed_elsewhere:b",
    "agreement": "dataset method trials:i identical:i lowest_ari:f agrees:b alike:i explained:i",
    "selection": "dataset method selector t:i expected:f low:f high:f",
    "tuning": "dataset method default_score:f eom_1:f eom_max_t:f degenerate:f tries_to_95:i? "
    "tries_for_best:i? labels_needed:i? at_bounds best_selector",
    "ranks": "t:i method rank:f eom:f units:i wins:i",
    "comparison": "t:i method other lead:f effect:f p:f p_holm:f friedman_p:f significant:b "
    "p_focal:f",
    "importance": "dataset method parameters share:f spread:f r2:f",
}
COLUMNS = {
    kind: {name: _TYPES[code] for name, _, code in (c.partition(":") for c in columns.split())}
    for kind, columns in _TABLES.items()
}


def table(kind: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(COLUMNS[kind])).astype(COLUMNS[kind])


def combine(kind: str, parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Trials also keep the columns of a study's other metrics."""
    filled = []
    for part in filter(len, parts):
        types = COLUMNS[kind] | {c: "float64" for c in part if c.startswith(OTHER_SCORE)}
        filled.append(part[list(types)].astype(types))
    return pd.concat(filled, ignore_index=True) if filled else table(kind, [])


def write_table(path: AnyPath, frame: pd.DataFrame, provenance: Any = None) -> None:
    arrow = pa.Table.from_pandas(frame, preserve_index=False)
    stamps = {_STAMP: str(TABLES_FORMAT), _PROVENANCE: canonical(provenance)}
    arrow = arrow.replace_schema_metadata({**arrow.schema.metadata, **stamps})
    # Only a dictionary keeps the order of categories; for other columns it adds to the size.
    ordered = [field.name for field in arrow.schema if pa.types.is_dictionary(field.type)]
    packing = {"compression": "zstd", "compression_level": 12, "use_dictionary": ordered}
    with atomic(path) as scratch:
        pq.write_table(arrow, scratch, **packing, write_page_checksum=True)


def read_table(path: AnyPath, filters: list[Any] | None = None) -> pd.DataFrame:
    arrow = pq.ParquetFile(path, page_checksum_verification=True).read()
    if int((arrow.schema.metadata or {}).get(_STAMP, TABLES_FORMAT)) > TABLES_FORMAT:
        raise InputError(f"{path} was written by a newer clustune; upgrade to read it")
    if filters and len(arrow):  # An empty table's columns may have no type to compare with.
        arrow = arrow.filter(pq.filters_to_expression(filters))
    return arrow.to_pandas()


def provenance_in(path: AnyPath) -> Any:
    """The table's own copy, or None if it has none."""
    return json.loads((pq.read_schema(path).metadata or {}).get(_PROVENANCE, "null"))
