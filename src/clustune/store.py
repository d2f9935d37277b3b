"""The store's housekeeping: which of its files can be trusted, and which are still used."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from clustune.digests import digest, file_digest
from clustune.errors import InputError
from clustune.places import JOURNALS, LOGS, PROGRESS, RESULTS, STORE
from clustune.storage import lock, read_json, write_json, write_text

_MISSING = "clustune-missing: "
_SEALS, _STUDIES = STORE / "seals", STORE / "studies"


def claim() -> IO[bytes]:
    """Keep other runs out for as long as the result lives. A killed run leaves nothing to undo."""
    try:
        return lock(STORE / "run.lock", wait=False)
    except BlockingIOError:
        raise InputError(
            f"another run is using {RESULTS.resolve()}; wait for it, or run in another folder"
        ) from None


class Checksums:
    """Files' digests, remembered between runs for as long as their size and times are the same."""

    _PATH = STORE / "checksums.json"

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._known = dict(read_json(self._PATH))

    def __call__(self, path: Path) -> str:
        stat = path.stat()
        state = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
        if self._known.get(str(path), [])[:-1] != state:
            self._known[str(path)] = [*state, file_digest(path)]
        return self._known[str(path)][-1]

    def save(self) -> None:
        write_json(self._PATH, self._known)


def _seal_of(path: Path) -> Path:
    return _SEALS / digest(str(path))


def seal(path: Path) -> None:
    write_text(_seal_of(path), file_digest(path))


def discard_damaged(paths: Iterable[Path], checksum: Checksums) -> None:
    """Delete files that are not what a job wrote, stand-ins included, so that they are rebuilt."""
    for path in filter(Path.exists, paths):
        sealed = _seal_of(path)
        if sealed.exists():
            intact = sealed.read_bytes() == checksum(path).encode()
        else:  # A study's own tables may have been copied here without their store.
            intact = not path.is_relative_to(STORE)
        if not intact:
            path.unlink()


def mark_missing(path: Path, reason: str) -> None:
    """Snakemake cannot run a job whose input failed, so under `allow_missing` this is the input."""
    write_text(path, _MISSING + reason)


def missing_reason(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return file.read().decode() if file.read(len(_MISSING)) == _MISSING.encode() else None


def register(study: str, names: Iterable[str], files: Iterable[str]) -> None:
    """Note what a study uses: the names of its jobs and caches, and its files."""
    (RESULTS / study).mkdir(parents=True, exist_ok=True)
    write_json(_STUDIES / f"{study}.json", {"names": sorted(names), "files": sorted(files)})


def unused() -> Iterator[Path]:
    """Whatever was not part of the last run of a study that still has a folder of results."""
    names = set()
    for path in _STUDIES.glob("*.json"):
        if (RESULTS / path.stem).is_dir():
            used = read_json(path)
            names |= {*used["names"], *(_seal_of(Path(file)).name for file in used["files"])}
    for folder in STORE.glob("*"):
        if folder.is_dir() and folder != _STUDIES:
            for path in folder.iterdir():
                users = path.iterdir() if folder == JOURNALS else [path]
                if folder in (LOGS, PROGRESS) or not any(user.stem in names for user in users):
                    yield path


def remove(path: Path) -> int:
    """Delete a file or folder, and return its size in bytes."""
    size = sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    return size
