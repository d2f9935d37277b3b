"""Read one file as a study would."""

from os import PathLike, fspath
from pathlib import Path
from typing import Any

from clustune.api.callers import Keywords
from clustune.config.entries import DatasetEntry
from clustune.config.loading import validate
from clustune.core.dataset import Dataset
from clustune.data.matrices.strict import load
from clustune.data.options import Options
from clustune.errors import InputError, blame, spoken_to


def read_dataset(path: str | PathLike[str], label: str | None = None, **options: Any) -> Dataset:
    """The file's features `.X` and labels `.y` (None without), before any preprocessing.

    `options` are the keys of a dataset in a study, such as `drop` and `missing`. `.notes` says
    which columns were left out or encoded. `.X` is a `csr_array` if the file is sparse.

    >>> _ = Path("fruit.csv").write_text("grams,kind\\n150,apple\\n8,grape\\n170,apple\\n")
    >>> data = read_dataset("fruit.csv", label="kind")
    >>> data.X.tolist(), data.y.tolist()
    ([[150.0], [8.0], [170.0]], ['apple', 'grape', 'apple'])
    """
    if "text" in options:
        raise InputError("text is embedded by a study; name this file in one and run it")
    given = {"name": "file", "path": path, "label": label, **options}
    given = {k: fspath(v) if isinstance(v, PathLike) else v for k, v in given.items()}
    entry = validate(given, Path.cwd(), DatasetEntry).model_dump()
    with spoken_to(caller := Keywords("text")), blame(Path(path).name):
        return load(Path(entry["path"]), Options.of(entry), caller)
