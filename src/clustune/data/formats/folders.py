"""Tell what a folder holds."""

from pathlib import Path

from clustune.core.digests import files_in
from clustune.data.formats import parquet, tenx
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.errors import InputError, listed

# Such a table keeps the parts of its earlier versions, and only its log says which count.
_TABLE_LOGS = {
    "Delta": "_delta_log",
    "Iceberg": "metadata/*.metadata.json*",
    "Hudi": ".hoodie",
    "Paimon": "snapshot/snapshot-*",
}


def read_folder(folder: Path, options: Options) -> Sheet:
    files = files_in(folder)
    matrices = [path for path in files if path.name.endswith(("matrix.mtx", "matrix.mtx.gz"))]
    if len({str(path).removesuffix(".gz") for path in matrices}) > 1:
        found = listed(path.relative_to(folder) for path in matrices)
        raise InputError(f"it holds several matrices, {found}", "give a folder with one")
    if matrices:
        return tenx.read_folder(matrices[0], options)
    parts = [path for path in files if _is_part(path.relative_to(folder))]
    _refuse_logged_tables(folder, parts)
    if not parts:
        raise InputError("the folder has neither a 10x matrix.mtx nor Parquet parts", "name a file")
    return parquet.read_parts(folder, parts)


def _is_part(path: Path) -> bool:
    """Spark and its kin keep unfinished work and their own records under names such as _this."""
    is_private = any(name.startswith("_") for name in path.parts)
    return path.suffix.lower() in (".parquet", ".pq") and not is_private


def _refuse_logged_tables(folder: Path, parts: list[Path]) -> None:
    """The folder may be such a table, hold one, or be a partition of one."""
    places = {folder / parent for part in parts for parent in part.relative_to(folder).parents}
    places.add(outer := folder.resolve())
    while "=" in outer.name or outer.name == "data":
        places.add(outer := outer.parent)
    for name, log in _TABLE_LOGS.items():
        if any(any(place.glob(log)) for place in places):
            raise InputError(
                f"it is a table in {name} format, whose parts also hold rows that were removed",
                f"read it with a library for {name}, and save its present rows as one Parquet file",
            )
