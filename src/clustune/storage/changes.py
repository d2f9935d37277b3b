"""Replace a folder's files as one change, under a lock, without losing what a user typed in them.

The folder itself is never renamed, since a shell or a spreadsheet may have it open. New files are
written to a hidden folder inside it, and then moved out one by one. The first move decides: whoever
next takes the lock discards a change that was killed before it, and finishes one killed after it.
"""

import os
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from clustune.core.digests import file_digest
from clustune.errors import InputError
from clustune.storage.files import lock, read_json, write_json

_LOCK = ".lock"
_STAGE = ".partial"
_CHECKSUMS = ".checksums.json"  # of the editable files, as they were written

Writer = Callable[[Path], object]


@contextmanager
def changing(folder: Path) -> Iterator[None]:
    """Keep other readers and writers out. The folder holds one whole state."""
    with lock(folder / _LOCK, wait=True):
        _settle(folder)
        yield


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """As `changing`, but a folder that is read-only or was never changed is left as it is."""
    if os.access(folder / _LOCK, os.W_OK):
        with changing(folder):
            yield
    else:
        yield


def replace_files(
    folder: Path, writers: Mapping[str, Writer], editable: Collection[str]
) -> dict[str, Path]:
    """Call it inside `changing`. The first writer's file is editable, and decides the change.

    An `editable` file that is not as it was written takes a numbered name. Gives those names.
    """
    stage = folder / _STAGE
    try:
        for scratch in folder.glob(f"{_STAGE}-*"):  # of single files whose writer was killed
            scratch.unlink()
        for name, write in writers.items():
            with _before_any_change(folder / name):
                if (folder / name).exists():  # It fails now if a spreadsheet has it open.
                    (folder / name).open("r+b").close()
                stage.mkdir(exist_ok=True)
                write(stage / name)
                _flush(stage / name)
        with _before_any_change(folder / _CHECKSUMS):
            checksums = {name: file_digest(stage / name) for name in writers if name in editable}
            write_json(stage / _CHECKSUMS, checksums)
            _flush(stage / _CHECKSUMS)
        return _move_in(folder)
    finally:
        _settle(folder)


def numbered(path: Path) -> Path:
    """The first of name-1, name-2 and so on that is free."""
    copies = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(copy for copy in copies if not os.path.lexists(copy))


def _settle(folder: Path) -> None:
    stage = folder / _STAGE
    if first := next(iter(_checksums(stage)), None):
        if (stage / first).exists() and (folder / first).exists():
            (stage / _CHECKSUMS).unlink()  # Left till later, half a deletion would pass for a move.
        else:
            _move_in(folder)
    if stage.exists():
        shutil.rmtree(stage)


def _move_in(folder: Path) -> dict[str, Path]:
    stage = folder / _STAGE
    old, new = _checksums(folder), _checksums(stage)
    others = sorted({path.name for path in stage.iterdir()} - {*new, _CHECKSUMS})
    kept = {}
    for name in (*new, *others, _CHECKSUMS):
        path = folder / name
        if not (stage / name).exists():
            continue
        try:
            if (
                name in new
                and path.exists()
                and file_digest(path) not in (old.get(name), new[name])
            ):
                kept[name] = path.rename(numbered(path))
            (stage / name).replace(path)
        except OSError as error:
            cause = f"{path} cannot be replaced ({error.strerror}), so a change is unfinished"
            raise InputError(cause, "close it, and the next command will settle that") from error
    return kept


def _checksums(folder: Path) -> dict[str, str]:
    """Without them, every file is taken to hold someone's work."""
    try:
        return dict(read_json(folder / _CHECKSUMS))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _flush(path: Path) -> None:
    """Some disks say only now that they are full, and a power cut must find the file whole."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _before_any_change(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{path} cannot be written ({error.strerror or error}), so any old results stand"
        if isinstance(error, PermissionError):
            raise InputError(cause, "close it if it is open", "allow writing to it") from error
        raise InputError(cause, "make room for it, and run this again") from error
