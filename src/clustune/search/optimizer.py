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
from clustune.search.candidates import Cube
from clustune.search.draws import draws
from clustune.search.surrogate import LeanGP

_CANDIDATES = 256


class SettingOptimizer:
    """Keeps the model from what it handles badly: constant dimensions and repeats."""

    def __init__(self, space: Space, seed: int, model: str) -> None:
        self._space, self._seed = space, seed
        self._seen: set[str] = set()
        self._model = _MODELS[model](varying(space), seed)

    def next_setting(self, news: list[tuple[Params, float]]) -> Params:
        """`news` holds the settings tried since the last call, each with its gain."""
        self._seen.update(canonical(params) for params, _ in news)
        settings = [completed(self._space, params) for params, _ in news]
        constants = {name: dimension.from_unit(0) for name, dimension in self._space.items()}
        with warnings.catch_warnings(action="ignore"):
            self._model.tell(settings, [-gain for _, gain in news])  # skopt minimizes.
            params = active(self._space, constants | self._model.ask())
            return self._best_unseen() if canonical(params) in self._seen else params

    def _best_unseen(self) -> Params:
        fresh = draws(self._space, self._seed, len(self._seen))
        candidates = list(islice((p for p in fresh if canonical(p) not in self._seen), _CANDIDATES))
        improvement = self._model.improvement([completed(self._space, p) for p in candidates])
        return candidates[int(np.argmax(improvement))]


class _Lean:
    """Our Gaussian process and candidates, ranked by skopt's expected improvement."""

    def __init__(self, space: Space, seed: int) -> None:
        self._cube, self._process = Cube(space), LeanGP()
        self._random = np.random.RandomState(seed)
        self._tried: list[list[float]] = []
        self._losses: list[float] = []

    def tell(self, settings: list[Params], losses: list[float]) -> None:
        self._tried += map(self._cube.encode, settings)
        self._losses += losses
        self._process.fit(np.array(self._tried), np.array(self._losses))

    def ask(self) -> Params:
        points = self._cube.candidates(np.array(self._tried), self._losses, self._random)
        improvement = gaussian_ei(points, self._process, y_opt=min(self._losses))
        return self._cube.decode(points[np.argmax(improvement)].tolist())

    def improvement(self, settings: list[Params]) -> np.ndarray:
        points = np.array([*map(self._cube.encode, settings)])
        return gaussian_ei(points, self._process, y_opt=min(self._losses))


class _Skopt:
    """skopt's Optimizer with its own Gaussian process. It knows a choice by its index."""

    def __init__(self, space: Space, seed: int) -> None:
        self._space = space
        self._optimizer = Optimizer(
            [*map(_to_skopt, space.values())],
            "GP",
            n_initial_points=0,
            acq_func="EI",
            random_state=seed,
            model_queue_size=1,
            avoid_duplicates=False,
        )

    def tell(self, settings: list[Params], losses: list[float]) -> None:
        self._optimizer.tell([*map(self._encode, settings)], losses)

    def ask(self) -> Params:
        params, point = {}, self._optimizer.ask()
        for (name, dimension), value in zip(self._space.items(), point, strict=True):
            if isinstance(dimension, Choice):
                params[name] = dimension.values[int(value)]
            else:  # skopt returns numpy scalars.
                params[name] = int(value) if dimension.integer else float(value)
        return params

    def improvement(self, settings: list[Params]) -> np.ndarray:
        optimizer = self._optimizer
        points = optimizer.space.transform([*map(self._encode, settings)])
        return gaussian_ei(points, optimizer.models[-1], y_opt=min(optimizer.yi))

    def _encode(self, params: Params) -> list[Any]:
        return [
            dimension.index(params[name]) if isinstance(dimension, Choice) else params[name]
            for name, dimension in self._space.items()
        ]


_MODELS: dict[str, type[_Lean | _Skopt]] = {"lean": _Lean, "skopt": _Skopt}


def _to_skopt(dimension: Dimension) -> Any:
    if isinstance(dimension, Choice):
        return Categorical(range(len(dimension.values)))
    prior = "log-uniform" if dimension.log else "uniform"
    return (Integer if dimension.integer else Real)(dimension.low, dimension.high, prior)
