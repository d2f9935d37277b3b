"""Bayesian search: scikit-optimize's Gaussian process and expected improvement."""

import warnings
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np
from skopt import Optimizer
from skopt.acquisition import gaussian_ei
from skopt.space import Categorical, Integer, Real

from clustune.digests import canonical, derive_seed
from clustune.search.draws import draws
from clustune.space import Choice, Dimension, Params, Space, space_size, varying

_CANDIDATES = 256


def bayes_search(
    space: Space, objective: Callable[[Params], float], initial: int, steps: int, *stream: object
) -> None:
    """Maximize `objective`: `initial` random settings, then `steps` guided ones, none twice."""
    budget = int(min(initial + steps, space_size(space)))
    history = [(params, objective(params)) for params in islice(draws(space, *stream), initial)]
    if len(history) == budget:
        return
    guide = _Guide(space, derive_seed(*stream))
    for params, value in history[:-1]:
        guide.tell(params, value, fit=False)
    params, value = history[-1]
    for _ in range(budget - initial):
        guide.tell(params, value, fit=True)
        params = guide.ask()
        value = objective(params)


class _Guide:
    """Keeps skopt from what it handles badly: constant dimensions, repeats and numpy scalars."""

    def __init__(self, space: Space, seed: int) -> None:
        self._space, self._free, self._seed = space, varying(space), seed
        self._seen: set[str] = set()
        self._optimizer = Optimizer(
            [_to_skopt(dimension) for dimension in self._free.values()],
            "GP",
            acq_func="EI",
            n_initial_points=0,
            random_state=seed,
            model_queue_size=1,
            avoid_duplicates=False,
        )

    def tell(self, params: Params, value: float, fit: bool) -> None:
        self._seen.add(canonical(params))
        self._optimizer.tell(self._point(params), -value, fit=fit)

    def ask(self) -> Params:
        with warnings.catch_warnings(action="ignore"):
            params = self._params(self._optimizer.ask())
            return self._best_unseen() if canonical(params) in self._seen else params

    def _best_unseen(self) -> Params:
        fresh = draws(self._space, self._seed, len(self._seen))
        candidates = list(islice((p for p in fresh if canonical(p) not in self._seen), _CANDIDATES))
        optimizer = self._optimizer
        points = optimizer.space.transform([self._point(params) for params in candidates])
        improvement = gaussian_ei(points, optimizer.models[-1], y_opt=min(optimizer.yi))
        return candidates[int(np.argmax(improvement))]

    def _point(self, params: Params) -> list[Any]:
        return [
            dimension.index(params[name]) if isinstance(dimension, Choice) else params[name]
            for name, dimension in self._free.items()
        ]

    def _params(self, point: list[Any]) -> Params:
        params = {name: dimension.from_unit(0) for name, dimension in self._space.items()}
        for (name, dimension), value in zip(self._free.items(), point, strict=True):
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
