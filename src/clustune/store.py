"""Stand-ins in the store for results that could not be had."""

from collections.abc import Iterable
from pathlib import Path

from clustune.storage import write_text

_MISSING = "clustune-missing: "


def mark_missing(path: Path, reason: str) -> None:
    """Snakemake cannot run a job whose input failed, so under `allow_missing` this is the input."""
    write_text(path, _MISSING + reason)


def missing_reason(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return file.read().decode() if file.read(len(_MISSING)) == _MISSING.encode() else None


def forget_missing(paths: Iterable[Path]) -> None:
    """Delete the stand-ins, so that each run tries again."""
    for path in paths:
        if missing_reason(path) is not None:
            path.unlink()
