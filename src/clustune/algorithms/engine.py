"""What all engines have in common."""

from collections.abc import Callable
from functools import cached_property
from numbers import Integral, Real
from typing import Any, ClassVar, Protocol

import numpy as np

from clustune.core.costs import Costs, charge, measured, unbilled
from clustune.core.matrix import Matrix, as_floats, dense
from clustune.storage.arrays import Arrays, Index
from clustune.storage.shared import Shared

Rule = Callable[[Any], bool]
_LARGEST_VALUE = 1e100  # Far beyond it, sums of squares overflow.


class Declared(Protocol):
    """What an engine needs of its algorithm, which in turn chooses the engine."""

    name: str
    takes_sparse: bool

    def library(self, X: Matrix, /, **params: Any) -> np.ndarray: ...
    def identity(self) -> dict[str, Any]: ...


class Engine:
    """An algorithm on one matrix. This one leaves every setting to the library."""

    # The values of each parameter that `fast` handles. The library gets the rest, errors included.
    covers: ClassVar[dict[str, Rule]] = {}

    def __init__(
        self, algorithm: Declared, X: Matrix, shared: Shared, index: Index, threads: int
    ) -> None:
        self.algorithm, self.given, self.shared = algorithm, X, shared
        self.index, self.threads = index, threads
        self._held: dict[str, tuple[Any, Costs]] = {}

    @cached_property
    def X(self) -> Matrix:
        with unbilled():
            algorithm = self.algorithm
            X = self.given if algorithm.takes_sparse else dense(self.given, algorithm.name)
            return as_floats(X) if self.covers else X  # Compiled loops read row by row.

    @cached_property
    def _suits_fast(self) -> bool:
        return self.X.shape[0] > 2 and max(self.X.max(), -self.X.min()) < _LARGEST_VALUE

    @cached_property
    def identity(self) -> dict[str, Any]:
        return self.algorithm.identity()

    def build_index(self) -> Index:
        """Do ahead of the trials all the work that they share."""
        if self._suits_fast:
            self.build_pieces()
        return dict(sorted(self.index.items()))  # Threads finish in any order.

    def build_pieces(self) -> None:
        """Ask for every `piece` that a trial could."""

    def piece(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """A piece of the index, which other engines on this matrix may have built."""
        if name not in self.index:
            self.index[name] = self.shared.fetch((self.identity, name), build)
        return charge(*self.index[name])

    def held(self, name: str, build: Callable[[], Any]) -> Any:
        """Shared work that is quicker to redo than to store."""
        if name not in self._held:
            self._held[name] = measured(self.shared.name((self.identity, name)), build)
        return charge(*self._held[name])

    def fast(self, *args: Any, **params: Any) -> np.ndarray | None:
        """The library's labels, sooner; or None to leave this setting to the library."""
        return None

    def cluster(self, **params: Any) -> np.ndarray:
        """One label per row, with noise as -1."""
        params = {k: v.item() if isinstance(v, np.generic) else v for k, v in params.items()}
        if any(isinstance(value, str) and value == "precomputed" for value in params.values()):
            return self.algorithm.library(self.given, **params)  # An absent distance is not 0.
        covered = all(name in self.covers and self.covers[name](v) for name, v in params.items())
        labels = self.fast(**params) if covered and self.covers and self._suits_fast else None
        return self.algorithm.library(self.X, **params) if labels is None else labels


def whole(least: int) -> Rule:
    return lambda value: isinstance(value, Integral) and least <= int(value) < 2**32


def number(least: float) -> Rule:
    return lambda value: isinstance(value, Real) and least <= float(value) < np.inf


def one_of(*options: str) -> Rule:
    return lambda value: isinstance(value, str) and value in options
