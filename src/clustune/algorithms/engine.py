"""What all engines have in common."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np

from clustune.arrays import Arrays

Rule = Callable[[Any], bool]


class Engine:
    """An algorithm on one matrix. `index` holds what trials share; it is built if not given."""

    library: Callable[..., np.ndarray]
    # The values of each parameter that `fast` handles. The library gets the rest, errors included.
    covers: ClassVar[dict[str, Rule]] = {}

    def __init__(self, X: np.ndarray, index: Arrays | None = None, threads: int = 1) -> None:
        self.X, self.index, self.threads = X, index or {}, threads

    def build_index(self) -> Arrays:
        return self.index

    def fast(self, *args: Any, **params: Any) -> np.ndarray | None:
        """The library's labels, sooner; or None to leave this setting to the library."""
        return None

    def cluster(self, **params: Any) -> np.ndarray:
        """One label per row, with noise as -1."""
        params = {k: v.item() if isinstance(v, np.generic) else v for k, v in params.items()}
        covered = all(name in self.covers and self.covers[name](v) for name, v in params.items())
        labels = self.fast(**params) if covered and len(self.X) > 2 else None
        return self.library(self.X, **params) if labels is None else labels


class LibraryCall(Engine):
    """The trivial case: trials share nothing."""

    def __init__(self, library: Callable[..., np.ndarray], X: np.ndarray) -> None:
        super().__init__(X)
        self.library = library


def whole(least: int) -> Rule:
    return lambda value: isinstance(value, Integral) and least <= int(value) < 2**32


def number(least: float) -> Rule:
    return lambda value: isinstance(value, Real) and least <= float(value) < np.inf


def one_of(*options: str) -> Rule:
    return lambda value: isinstance(value, str) and value in options
