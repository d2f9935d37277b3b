"""A method on one matrix: its steps, then its algorithm."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from cachetools import LRUCache

from clustune.algorithms.algorithm import Algorithm
from clustune.algorithms.engine import Engine
from clustune.core.costs import charge, metered
from clustune.core.matrix import Matrix
from clustune.core.space import Params
from clustune.steps import split_params, step_named
from clustune.storage.arrays import Index, packed, unpacked
from clustune.storage.shared import MEMORY_BYTES, Shared


def prepare_method(
    algorithm: Algorithm,
    steps: Sequence[str],
    X: Matrix,
    engine: str,
    shared: Shared | None = None,
    seed: int = 0,
    index: Index | None = None,
) -> "Engine | Pipeline":
    if steps:
        return Pipeline(algorithm, steps, X, engine, shared or Shared(), seed)
    return algorithm.prepare(X, engine, shared, index)


class Pipeline:
    """Steps get one `seed` whatever the trial, or no two trials could share them."""

    def __init__(
        self,
        algorithm: Algorithm,
        steps: Sequence[str],
        X: Matrix,
        engine: str,
        shared: Shared,
        seed: int,
    ) -> None:
        self._algorithm, self._steps = algorithm, [*map(step_named, steps)]
        self._identities = [step.identity() for step in self._steps]
        self._X, self._engine, self._shared, self._seed = X, engine, shared, seed
        self._engines: LRUCache = LRUCache(MEMORY_BYTES, lambda held: self._size(held[0].given))

    def cluster(self, **params: Any) -> np.ndarray:
        """One label per row, with noise as -1. A step's parameters are named step__parameter."""
        settings, rest = self.settle(params)
        if self._engine == "library":
            X = self._X
            for step, own in zip(self._steps, settings, strict=True):
                X = step.apply(X, own, self._seed)
            return self._algorithm.prepare(X, "library").cluster(**rest)
        if (held := self._engines.get(name := self._shared.name(settings))) is None:
            with metered() as bill:
                X, below = self.matrix(settings), self._shared.under(self._key(settings))
                held = self._engines[name] = self._algorithm.prepare(X, "fast", below), bill.shared
        return charge(*held).cluster(**rest)

    def settle(self, params: Params) -> tuple[list[Params], Params]:
        """Each step's setting, and the algorithm's. A seed that it does not take is the steps'."""
        settings, rest = split_params(self._steps, params)
        seed = None if self._algorithm.takes_seed else rest.pop("random_state", None)
        seed = self._seed if seed is None else seed
        return [s.seeded(own, seed) for s, own in zip(self._steps, settings, strict=True)], rest

    def named(self, params: Params) -> Params:
        """The setting with its steps' seeds spelt out."""
        pairs = zip(self._steps, self.settle(params)[0], strict=True)
        seeds = {f"{step.name}__random_state": own.get("random_state") for step, own in pairs}
        return params | {name: seed for name, seed in seeds.items() if seed is not None}

    def matrix(self, settings: list[Params]) -> Matrix:
        """What the first steps, as many as have a setting, make of the data."""
        if not settings:
            return self._X

        def build() -> dict[str, np.ndarray]:
            step = self._steps[len(settings) - 1]
            return packed(step.apply(self.matrix(settings[:-1]), settings[-1], self._seed))

        return unpacked(self._shared.arrays(self._key(settings), build))

    def _key(self, settings: list[Params]) -> Any:
        return self._identities[: len(settings)], settings, self._seed

    def _size(self, X: Matrix) -> int:
        return int(min(8 * self._algorithm.held_floats(*X.shape), MEMORY_BYTES))
