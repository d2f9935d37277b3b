"""What a job asks of the scheduler, once its dataset's shape is known."""

import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from clustune import memory
from clustune.storage import read_about


@cache
def _read_shape(path: str) -> tuple[int, int]:
    about = read_about(Path(path))
    return about["rows"], about["features"]


def shape(inputs: Mapping[str, Any]) -> tuple[int, int]:
    try:
        return _read_shape(inputs["data"])
    except (KeyError, OSError, zipfile.BadZipFile):  # Not made yet, or a missing one's stand-in.
        return 0, 0


def memory_mb(
    rule: str, inputs: Mapping[str, Any], settings: Mapping[str, Any], threads: int
) -> int:
    rows, features = shape(inputs)
    if rule == "prepare":
        return memory.index_mb(settings["algorithm"], rows, features, threads)
    if "engine" in settings:
        return memory.search_mb(settings["method"]["algorithm"], settings["engine"], rows, features)
    if rule in ("normalize", "embed"):
        sources = [settings["dataset"]["path"], inputs.get("table"), inputs.get("embeddings")]
        size = sum(Path(path).stat().st_size for path in sources if path and Path(path).exists())
        return (4000 if rule == "embed" else 1000) + min(15 * size // 10**6, 12_000)
    return 1000 + 24 * rows * features // 10**6


def minutes(rule: str, inputs: Mapping[str, Any], trials: int) -> int:
    """A generous guess. A job that runs out is submitted again with more, and loses nothing."""
    rows, features = shape(inputs)
    if rule == "embed":
        return 240
    pass_over_pairs = rows * rows * (features + 30) / 3e12
    return 5 + int(pass_over_pairs * (30 if rule == "prepare" else trials / 2))
