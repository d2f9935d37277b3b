"""Stable fingerprints of values, files and source code."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parent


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


def file_digest(path: Path) -> str:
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


def imported_modules(path: Path, root: Path) -> Iterator[str]:
    """The dotted names that the file at `path` may import, wherever it does so."""
    for node in ast.walk(ast.parse(path.read_bytes(), str(path))):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _with_parents(alias.name.split("."))
        elif isinstance(node, ast.ImportFrom):
            base = [node.module] if node.module else []
            if node.level and path.is_relative_to(root):
                base = [*path.relative_to(root).parts[: -node.level], *base]
            yield from _with_parents(".".join(base).split("."))
            yield from (".".join([*base, alias.name]) for alias in node.names)


def _with_parents(parts: list[str]) -> list[str]:
    """Importing a module runs its packages' code too; ours hold nothing that decides a result."""
    first = max(len(parts), 2) if parts[0] == PACKAGE.name else 1
    return [".".join(parts[:length]) for length in range(first, len(parts) + 1)]


def module_file(name: str, root: Path) -> Path | None:
    stem = root.joinpath(*name.split("."))
    candidates = (Path(f"{stem}.py"), stem / "__init__.py")
    return next((path for path in candidates if path.is_file()), None)


def source_files(path: Path, root: Path) -> set[Path]:
    """`path` and every file under `root` that it imports, directly or not."""
    found, queue = {path}, [path]
    while queue:
        current = queue.pop()
        new = _local_imports(current, root, current.stat().st_mtime_ns) - found
        found |= new
        queue.extend(new)
    return found


@cache
def _local_imports(path: Path, root: Path, _modified: int) -> set[Path]:
    return {file for name in imported_modules(path, root) if (file := module_file(name, root))}


def source_digest(path: Path, root: Path = PACKAGE.parent) -> str:
    """Changes when the file or the local code behind it does, but not when they move."""
    return digest(sorted(file_digest(file) for file in source_files(path, root)))
