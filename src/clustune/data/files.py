"""Read a user's file of any supported format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from clustune.data import binary_formats, text_formats
from clustune.data.label_files import match_labels
from clustune.data.options import Options
from clustune.errors import InputError, describe, listed

_READERS: dict[str, Callable[[Path, Options], pd.DataFrame]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".data"], text_formats.read_delimited),
    **dict.fromkeys([".jsonl", ".ndjson"], text_formats.read_json_lines),
    **dict.fromkeys([".parquet", ".pq"], binary_formats.read_parquet),
    **dict.fromkeys([".xlsx", ".xlsm"], binary_formats.read_excel),
    ".json": text_formats.read_json,
    ".arff": text_formats.read_arff,
    ".npy": binary_formats.read_npy,
    ".npz": binary_formats.read_npz,
    ".h5ad": binary_formats.read_h5ad,
}


@contextmanager
def blame(name: str) -> Iterator[None]:
    """Start the message of any input error with the name of its file or dataset."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error.__cause__


def read_file(path: Path, options: Options) -> pd.DataFrame:
    """The file as a frame whose index is the row number that messages cite."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _READERS:
        raise InputError(f"cannot read {suffix or 'such'} files; save as {listed(_READERS, 20)}")
    try:
        frame = _READERS[suffix](path, options)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise InputError(
            f"not a readable {suffix} file ({describe(error)}); save it again"
        ) from error
    if isinstance(frame.index, pd.RangeIndex):
        frame.index += 1
    frame.columns = frame.columns.map(str)
    return frame


def read_labelled(path: Path, options: Options) -> tuple[pd.DataFrame, Options]:
    """The file, with the labels of a second file, if there is one, added as a column."""
    if not options.labels:
        return read_file(path, options), options
    frame = read_file(path, replace(options, label=None))
    second = Path(options.labels)
    with blame(second.name):
        table = read_file(second, Options(label=options.label, header=bool(options.label)))
        frame["(label)"], key = match_labels(frame, table, options.label)
    note = f"matched the labels by {repr(key) if key else 'position'}"
    frame.attrs["notes"] = [*frame.attrs.get("notes", []), note]
    return frame, replace(options, label="(label)", drop=[*options.drop, *filter(None, [key])])
