"""Tell the files that a job finished from those that were damaged, or stand in for others."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from clustune.core.digests import digest, file_digest, folder_digest
from clustune.storage.files import read_json, write_json, write_text
from clustune.storage.places import STORE

_MISSING = "clustune-missing: "
SEALS = STORE / "seals"


class Checksums:
    """Files' digests, remembered between runs for as long as their size and times are the same."""

    _PATH = STORE / "checksums.json"

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._known = dict(read_json(self._PATH))

    def __call__(self, path: Path) -> str:
        if path.is_dir():  # Its own times do not change when a file in it is edited.
            return folder_digest(path, self)
        stat = path.stat()
        state = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
        if self._known.get(str(path), [])[:-1] != state:
            self._known[str(path)] = [*state, file_digest(path)]
        return self._known[str(path)][-1]

    def save(self) -> None:
        write_json(self._PATH, self._known)


def seal_of(path: Path) -> Path:
    return SEALS / digest(str(path))


def seal(path: Path) -> None:
    if STORE.is_dir():  # Figures can be drawn again where there is no store.
        write_text(seal_of(path), file_digest(path))


def discard_damaged(paths: Iterable[Path], checksum: Checksums) -> None:
    """Delete files that are not what a job wrote, stand-ins included, so that they are rebuilt."""
    for path in filter(Path.exists, paths):
        sealed = seal_of(path)
        if sealed.exists():
            intact = sealed.read_bytes() == checksum(path).encode()
        else:  # Such as a study's tables, copied here without their store.
            intact = missing_reason(path) is None
        if not intact:
            path.unlink()


def mark_missing(path: Path, reason: str) -> None:
    """Snakemake cannot run a job whose input failed, so under `allow_missing` this is the input."""
    write_text(path, _MISSING + reason)


def present(paths: Iterable[str]) -> list[Path]:
    """These files, less the stand-ins for missing datasets."""
    return [path for path in map(Path, paths) if missing_reason(path) is None]


def missing_reason(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return file.read().decode() if file.read(len(_MISSING)) == _MISSING.encode() else None
