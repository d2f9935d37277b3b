"""The largest inputs that are read. Anything beyond is refused before it fills the memory."""

from clustune.core.size import MAX_ROWS, MAX_VALUES
from clustune.errors import InputError

MAX_TEXT_BYTES = 4 * 10**9


def check_text_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        limit = f"{MAX_TEXT_BYTES / 1e9:g} GB of text"
        raise InputError(f"it is past the limit of {limit}", "save it as Parquet or npy")


def check_sparse_size(rows: int, stored: int) -> None:
    if rows > MAX_ROWS or stored > MAX_VALUES:
        raise InputError(
            f"{rows:,} rows with {stored:,} stored values is past the limit of {MAX_ROWS:,} rows "
            f"and {MAX_VALUES:,} values; save a sample"
        )
