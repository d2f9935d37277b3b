"""The digest of a folder of our own code, for results that any edit to it makes stale."""

from pathlib import Path

from clustune.core.digests import digest, file_digest, files_in


def source_digest(folder: Path) -> str:
    """It covers the files at any depth and their names, but not what Python compiles from them."""
    paths = (path.relative_to(folder) for path in files_in(folder))
    sources = (path for path in paths if "__pycache__" not in path.parts)
    return digest({path.as_posix(): file_digest(folder / path) for path in sources})
