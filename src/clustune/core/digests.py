"""Stable fingerprints of values and files."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any


def canonical(value: Any) -> str:
    """JSON that is equal for equal values; numpy scalars and arrays become plain ones."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=_plain)


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"{value!r} is not a plain value; name code as 'module:name'")
    return value.tolist()


def digest(*values: Any) -> str:
    return hashlib.sha256(canonical(values).encode()).hexdigest()[:16]


def derive_seed(*values: Any) -> int:
    """A seed that depends on `values` alone and that every library accepts."""
    return int(digest(*values), 16) % 2**31


def files_in(folder: Path) -> list[Path]:
    """At any depth, less the hidden ones that systems and editors leave."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(folder / file for file in files if not any(map(_is_hidden, file.parts)))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") and name not in (".zarray", ".zattrs", ".zgroup")  # zarr's own


def folder_digest(folder: Path, checksum: Callable[[Path], str]) -> str:
    return digest({p.relative_to(folder).as_posix(): checksum(p) for p in files_in(folder)})


def file_digest(path: Path) -> str:
    if path.is_dir():
        return folder_digest(path, file_digest)
    checksum = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum.update(block)
    return checksum.hexdigest()


def array_digest(array: Any) -> str:
    checksum = hashlib.sha256(f"{array.dtype.str}{array.shape}".encode())
    checksum.update(array.ravel().data)
    return checksum.hexdigest()[:32]


@cache
def version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def revision_tag(revision: int, released: str | None) -> str:
    """Release 457c496 named stored work by a digest of its source. Revision 1 keeps that name."""
    return released if released and revision == 1 else f"revision {revision}"
