"""How much memory a job needs, from its dataset's shape. benchmarks/scale.py checks the figures."""

from pathlib import Path

import psutil

from clustune.matrix_rows import BIRCH_MATRIX_ROWS, GRAM_ROWS, HAC_COPIED_ROWS, HAC_EXACT_ROWS

BASE_MB = 500  # Python with its libraries


def _megabytes(floats: float) -> int:
    return BASE_MB + int(8 * floats / 1e6)


def index_mb(algorithm: str, rows: int, features: int, threads: int) -> int:
    if algorithm != "hac":
        return _megabytes(rows * (5 * features + 700 + 256 * threads))
    if rows > HAC_EXACT_ROWS:
        return _megabytes(rows**2 / 4 + rows * (2 * features + 256 * threads))
    return _megabytes(rows**2 / (1 if rows <= HAC_COPIED_ROWS else 2) + 2 * rows * features)


def search_mb(algorithm: str, engine: str, rows: int, features: int) -> int:
    """For the library's DBSCAN this is its widest radius; for a plugin, a guess."""
    data = rows * features
    if engine == "library" and algorithm in ("hac", "birch", "dbscan"):
        return _megabytes(4 * data + rows**2 * (2 if algorithm == "dbscan" else 1))
    gram = rows**2 if rows <= GRAM_ROWS else 0
    shared = {
        "birch": 10 * data + min(rows, BIRCH_MATRIX_ROWS) ** 2 / 2 + gram * (features > 128),
        "mbkm": 4 * data + gram + 400 * rows,
        "dbscan": data + 400 * rows,
        "hdbscan": data + 800 * rows,
        "hac": data,
    }
    return _megabytes(data + shared.get(algorithm, 8 * data + min(rows, 10_000) ** 2))


def machine_mb() -> int:
    """The memory of this machine, or of its container if that is less."""
    limits = [psutil.virtual_memory().total]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        path = Path("/sys/fs/cgroup", name)
        if path.exists() and (text := path.read_text().strip()).isdigit():
            limits.append(int(text))
    return min(limits) // 10**6
