"""Files that appear whole or not at all."""

import errno
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from clustune.core.digests import canonical

_ABOUT = "about.json"
AnyPath = str | Path


@contextmanager
def atomic(path: AnyPath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: AnyPath, text: str) -> None:
    with atomic(path) as scratch:
        # Windows would turn the "\r\n" that ends a line of CSV there into "\r\r\n".
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: AnyPath, value: Any, indent: int | None = None) -> None:
    write_text(path, json.dumps(value, indent=indent, default=lambda array: array.tolist()))


def read_json(path: AnyPath) -> Any:
    return json.loads(Path(path).read_bytes())


def write_about(archive: Path, about: dict[str, Any]) -> None:
    """Add facts to an .npz file, where the planner can read them without numpy."""
    with zipfile.ZipFile(archive, "a") as file:
        file.writestr(zipfile.ZipInfo(_ABOUT), canonical(about))


def read_about(archive: AnyPath) -> dict[str, Any]:
    with zipfile.ZipFile(archive) as file:
        return json.loads(file.read(_ABOUT))


def lock(path: Path, wait: bool) -> IO[bytes]:
    """Hold `path` until the result is closed or the process ends, however it ends.

    Raises BlockingIOError if another process holds it and `wait` is false.
    """
    from filelock import lock_descriptor  # It is slow to load, and most jobs lock nothing.

    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("ab")
    try:
        if not lock_descriptor(file.fileno(), blocking=wait):
            raise BlockingIOError(errno.EAGAIN, "locked by another process", str(path))
    except OSError as error:
        # Some cluster file systems have no locks; going without is better than not running.
        if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
            file.close()
            raise
    return file
