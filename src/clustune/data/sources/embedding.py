"""Embed texts a batch at a time, and keep each batch's vectors in a file.

A file appears whole or not at all, so jobs on any machine may share a folder, and an interruption
loses only the batches in hand. It holds the texts' checksums, and never the texts.
"""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np

from clustune.core.digests import digest
from clustune.storage.arrays import read_arrays, write_arrays

Encode = Callable[[list[str]], np.ndarray]  # a sentence model: a row for each text
Progress = Callable[[float], None]  # the share of the texts that is done


class CachedEncoder:
    """`folder` belongs to this model. What is damaged or cannot be kept there is embedded again."""

    def __init__(self, encode: Encode, folder: Path) -> None:
        self._encode, self._folder = encode, folder
        self._contents: dict[Path, np.ndarray] = {}

    def embed(
        self, texts: list[str], batch_size: int, progress: Progress | None, threads: int = 1
    ) -> np.ndarray:
        """In batches of consecutive texts, since a model's rounding may depend on the batch."""
        batches = [texts[at : at + batch_size] for at in range(0, len(texts), batch_size)]
        pool, found = ThreadPoolExecutor(threads), []
        try:
            for vectors in (pool.map if threads > 1 else map)(self._batch, batches):
                found.append(vectors)
                if progress:
                    progress(min(len(found) * batch_size / len(texts), 1))
        finally:
            pool.shutdown(cancel_futures=True)
        return np.vstack(found)

    def known(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """The vectors that any batch has for these texts, for a caller that ignores rounding."""
        wanted = dict(zip(_checksums(texts).tolist(), texts, strict=True))
        found: dict[str, np.ndarray] = {}
        for path in self._folder.glob("*.npz"):
            with suppress(Exception):  # numpy and zipfile have many ways to refuse a file.
                if path not in self._contents:
                    with np.load(path) as file:
                        self._contents[path] = file["checksums"]
                if not wanted.keys().isdisjoint(checksums := self._contents[path].tolist()):
                    rows = zip(checksums, read_arrays(path)["X"], strict=True)
                    found |= {wanted[key]: row.copy() for key, row in rows if key in wanted}
        return found

    def _batch(self, texts: list[str]) -> np.ndarray:
        path = self._folder / f"{digest(texts)}.npz"
        with suppress(Exception):
            return read_arrays(path)["X"]
        vectors = self._encode(texts)
        with suppress(OSError):
            write_arrays(path, {"X": vectors, "checksums": _checksums(texts)}, {})
        return vectors


def _checksums(texts: Sequence[str]) -> np.ndarray:
    hashes = (hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8) for text in texts)
    return np.frombuffer(b"".join(one.digest() for one in hashes), "<u8")
