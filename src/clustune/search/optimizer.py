"""The next setting to try, by scikit-optimize: a Gaussian process and expected improvement."""

import warnings
from itertools import islice
from typing import Any

import numpy as np
from skopt import Optimizer
from skopt.acquisition import gaussian_ei
from skopt.space import Categorical, Integer, Real

from clustune.core.digests import canonical
from clustune.core.space import Choice, Dimension, Params, Space, active, completed, varying
from clustune.search.candidates import Cube, widths
from clustune.search.draws import draws
from clustune.search.surrogate import LeanGP

_CANDIDATES = 256


class SettingOptimizer:
    """Keeps skopt from what it handles badly: constant dimensions, repeats and numpy scalars."""

    def __init__(self, space: Space, seed: int, model: str) -> None:
        self._space, self._seed = space, seed
        self._seen: set[str] = set()
        free = varying(space)
        shared: dict[str, Any] = {"acq_func": "EI", "n_initial_points": 0, "random_state": seed}
        shared |= {"model_queue_size": 1, "avoid_duplicates": False}
        self._coding: Cube | _Native
        if model == "lean":
            cube = [(0.0, 1.0)] * sum(widths(free))
            self._optimizer = Optimizer(cube, LeanGP(), acq_optimizer="sampling", **shared)
            self._coding = self._optimizer.space = Cube(free, self._optimizer)
        else:
            self._optimizer = Optimizer([*map(_to_skopt, free.values())], "GP", **shared)
            self._coding = _Native(free)

    def tell(self, params: Params, value: float, fit: bool) -> None:
        self._seen.add(canonical(params))
        self._optimizer.tell(self._encode(params), -value, fit=fit)

    def ask(self) -> Params:
        with warnings.catch_warnings(action="ignore"):
            constants = {name: dimension.from_unit(0) for name, dimension in self._space.items()}
            params = active(self._space, constants | self._coding.decode(self._optimizer.ask()))
            return self._best_unseen() if canonical(params) in self._seen else params

    def _encode(self, params: Params) -> list[Any]:
        return self._coding.encode(completed(self._space, params))

    def _best_unseen(self) -> Params:
        fresh = draws(self._space, self._seed, len(self._seen))
        candidates = list(islice((p for p in fresh if canonical(p) not in self._seen), _CANDIDATES))
        optimizer = self._optimizer
        points = optimizer.space.transform([*map(self._encode, candidates)])
        improvement = gaussian_ei(points, optimizer.models[-1], y_opt=min(optimizer.yi))
        return candidates[int(np.argmax(improvement))]


class _Native:
    """Settings as points of skopt's own dimensions."""

    def __init__(self, space: Space) -> None:
        self._space = space

    def encode(self, params: Params) -> list[Any]:
        return [
            dimension.index(params[name]) if isinstance(dimension, Choice) else params[name]
            for name, dimension in self._space.items()
        ]

    def decode(self, point: list[Any]) -> Params:
        params = {}
        for (name, dimension), value in zip(self._space.items(), point, strict=True):
            if isinstance(dimension, Choice):
                params[name] = dimension.values[int(value)]
            else:
                params[name] = int(value) if dimension.integer else float(value)
        return params


def _to_skopt(dimension: Dimension) -> Any:
    if isinstance(dimension, Choice):
        return Categorical(range(len(dimension.values)))
    prior = "log-uniform" if dimension.log else "uniform"
    return (Integer if dimension.integer else Real)(dimension.low, dimension.high, prior)
