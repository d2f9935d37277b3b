"""How a study's list of datasets becomes an entry for each: suites, lists and patterns."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clustune.config.fields import as_list
from clustune.data.sources.catalogue import SUITES
from clustune.errors import InputError


def expand(names: list[Any]) -> list[Any]:
    """Replace each suite's name by those of its datasets."""
    return [m for n in names for m in (SUITES[n] if isinstance(n, str) and n in SUITES else [n])]


def each_dataset(entries: Any, folder: Path) -> Iterator[Any]:
    """The other keys of an entry hold for all the datasets that it names."""
    for entry in as_list(entries):
        entry = {"name": entry} if isinstance(entry, str) else entry
        if not isinstance(entry, dict):
            yield entry
        elif entry.get("path"):
            yield from _files(entry, folder)
        elif entry.get("openml") or "name" not in entry:
            yield entry
        else:
            yield from (entry | {"name": name} for name in expand(as_list(entry["name"])))


def _files(entry: dict[str, Any], folder: Path) -> Iterator[dict[str, Any]]:
    given, name, labels = entry["path"], entry.get("name"), entry.get("labels")
    paths = [path for pattern in as_list(given) for path in _matches(str(pattern), folder)]
    if name is not None and paths == [str(given)]:
        yield entry
        return
    for path, own in zip(paths, _names(paths), strict=True):
        found = entry | {"path": path, "name": own if name is None else f"{name}/{own}"}
        if isinstance(labels, str) and "*" in labels:  # Each file's labels are named after it.
            found["labels"] = labels.replace("*", _stem(Path(path).name))
        yield found


def _matches(pattern: str, folder: Path) -> list[str]:
    expanded = str(Path(pattern).expanduser())
    if not glob.has_magic(pattern) or (folder / expanded).exists():
        return [pattern]
    if not (paths := sorted(glob.glob(expanded, root_dir=folder, recursive=True))):  # noqa: PTH207
        raise InputError(f"{pattern!r} matches no file in {folder.resolve()}; check the pattern")
    return paths


def _names(paths: list[str]) -> list[str]:
    """The files' own; where those repeat, with their folders, and then with their endings."""
    start = os.path.commonpath([Path(path).absolute().parent for path in paths])
    longer = [os.path.relpath(path, start) for path in paths]
    choices = [_stem(Path(path).name) for path in paths], [*map(_stem, longer)]
    return next((names for names in choices if len(set(names)) == len(paths)), longer)


def _stem(name: str) -> str:
    return str(Path(name.removesuffix(".gz")).with_suffix("")) if Path(name).name else name
