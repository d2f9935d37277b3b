"""Files that appear whole or not at all."""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from clustune.digests import canonical

_ABOUT = "about.json"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, canonical(value))


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_about(archive: Path, about: dict[str, Any]) -> None:
    """Add facts to an .npz file, where the planner can read them without numpy."""
    with zipfile.ZipFile(archive, "a") as file:
        file.writestr(zipfile.ZipInfo(_ABOUT), canonical(about))


def read_about(archive: Path) -> dict[str, Any]:
    with zipfile.ZipFile(archive) as file:
        return json.loads(file.read(_ABOUT))
