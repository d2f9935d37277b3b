"""Texts' vectors, kept between runs under the texts' digests. The texts themselves are not kept."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress

import numpy as np
from platformdirs import user_cache_path

_FILE = "vectors-1.sqlite"  # The number is the format.
_MOST_VECTORS = 2_000_000  # about 2 GB; the oldest go first
_WAIT_SECONDS = 30


class VectorCache:
    """It is only a cache: if it is damaged or cannot be written, the texts are embedded again."""

    def __init__(self, encoder: bytes) -> None:
        self._encoder = encoder

    def get(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        found: dict[str, np.ndarray] = {}
        with suppress(OSError, sqlite3.Error), closing(_connect()) as database:
            for text in texts:
                rows = database.execute("SELECT vector FROM known WHERE key = ?", [self._key(text)])
                if row := rows.fetchone():
                    found[text] = np.frombuffer(row[0], np.float16)
        return found

    def put(self, texts: Sequence[str], vectors: np.ndarray) -> None:
        rows = zip(map(self._key, texts), map(np.ndarray.tobytes, vectors), strict=True)
        with suppress(OSError, sqlite3.Error), closing(_connect()) as database, database:
            database.executemany("INSERT OR IGNORE INTO known VALUES (?, ?)", rows)
            oldest = "DELETE FROM known WHERE rowid <= (SELECT max(rowid) FROM known) - ?"
            database.execute(oldest, [_MOST_VECTORS])

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(self._encoder + text.encode(), digest_size=16).digest()


def _connect() -> sqlite3.Connection:
    folder = user_cache_path("clustune")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = sqlite3.connect(folder / _FILE, timeout=_WAIT_SECONDS)
    database.execute("CREATE TABLE IF NOT EXISTS known (key BLOB UNIQUE, vector BLOB)")
    return database
