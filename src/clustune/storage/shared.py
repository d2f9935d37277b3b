"""Work that trials share, done once for each matrix and setting, whoever asks for it."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from pathlib import Path
from threading import Lock
from typing import Any
from zipfile import BadZipFile

from cachetools import LRUCache

from clustune.core.costs import Costs, charge, measured, unbilled
from clustune.core.digests import digest
from clustune.storage.arrays import Arrays, read_arrays, write_arrays
from clustune.storage.files import lock, read_about

MEMORY_BYTES = 500 * 10**6
_RECENT = Lock()  # An engine may build its pieces in threads.


class Shared:
    """The most recent pieces stay in memory. With a folder, arrays also outlast the process."""

    def __init__(self, folder: Path | None = None, scope: Any = None) -> None:
        self.folder, self._scope = folder, scope
        self._recent: LRUCache = LRUCache(MEMORY_BYTES, lambda held: min(held[2], MEMORY_BYTES))

    def under(self, key: Any) -> "Shared":
        """The work on the matrix that `key` makes of this one."""
        below = copy(self)
        below._scope = self.name(key)
        return below

    def name(self, key: Any) -> str:
        return digest(self._scope, key)

    def arrays(self, key: Any, build: Callable[[], Arrays]) -> Arrays:
        return charge(*self.fetch(key, build))

    def fetch(self, key: Any, build: Callable[[], Arrays]) -> tuple[Arrays, Costs]:
        with _RECENT:
            held = self._recent.get(name := self.name(key))
        if held is None:
            with unbilled():  # Waiting and reading are no part of the work.
                arrays, costs = self._stored(name, build) if self.folder else measured(name, build)
            with _RECENT:
                held = self._recent[name] = arrays, costs, sum(a.nbytes for a in arrays.values())
        return held[:2]

    def object(self, key: Any, build: Callable[[], Any], size: int) -> Any:
        """Something of about `size` bytes that can be kept only in memory."""
        if (held := self._recent.get(name := self.name(key))) is None:
            held = self._recent[name] = *measured(name, build), size
        return charge(*held[:2])

    def _stored(self, name: str, build: Callable[[], Arrays]) -> tuple[Arrays, Costs]:
        assert self.folder
        path = self.folder / f"{name}.npz"
        with lock(path.with_suffix(".lock"), wait=True):
            with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile):  # absent or damaged
                return read_arrays(path), read_about(path)["costs"]
            arrays, costs = measured(name, build)
            write_arrays(path, arrays, {"format": 1, "costs": costs})
        return arrays, costs
