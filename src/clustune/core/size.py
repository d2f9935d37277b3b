"""The largest matrix that is held with every value written out."""

from clustune.errors import InputError

MAX_ROWS = 5_000_000
MAX_VALUES = 500_000_000  # 4 GB as float64


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_VALUES:
        shape = f"{rows:,} rows" + f" by {columns:,} columns" * (rows <= MAX_ROWS)
        raise InputError(
            f"{shape} is past the limit of {MAX_ROWS:,} rows and {MAX_VALUES:,} values; "
            "save a sample or fewer columns"
        )
