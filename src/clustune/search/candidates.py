"""The settings among which the lean model picks, as points of a unit cube."""

from typing import cast

import numpy as np

from clustune.core.digests import canonical
from clustune.core.space import Choice, Params, Space, completed

_ANYWHERE, _NEARBY, _LEADERS = 1000, 600, 5


class Cube:
    """A number takes one axis, and a choice one for each of its values."""

    def __init__(self, space: Space) -> None:
        widths = [len(d.values) if isinstance(d, Choice) else 1 for d in space.values()]
        ends = np.cumsum(widths)
        self._space, self._axes = space, sum(widths)
        self._spans = [slice(end - width, end) for end, width in zip(ends, widths, strict=True)]

    def candidates(
        self, tried: np.ndarray, losses: list[float], random: np.random.RandomState
    ) -> np.ndarray:
        """Valid settings, untried where possible.

        skopt polishes its best samples by gradient, which finds optima near good tries and on the
        bounds. Samples placed there do the same in one vectorized pass.
        """
        anywhere = random.random_sample((_ANYWHERE, self._axes))
        anywhere[::2] = 1.3 * anywhere[::2] - 0.15  # Once clipped, some lie on the bounds.
        leaders = tried[np.argsort(losses, kind="stable")[:_LEADERS]]
        steps = random.standard_normal((_NEARBY, self._axes))
        steps *= 10 ** random.uniform(-2.2, -0.3, (_NEARBY, 1))
        nearby = leaders[random.randint(len(leaders), size=_NEARBY)] + steps
        points = self._snapped(np.clip(np.vstack([anywhere, nearby]), 0, 1))
        mix = random.random_sample(self._axes)  # One number per point, to compare them quickly.
        untried = np.abs((points @ mix)[:, None] - tried @ mix).min(axis=1) > 1e-12
        return points[untried] if untried.any() else points

    def _snapped(self, points: np.ndarray) -> np.ndarray:
        for dimension, span in zip(self._space.values(), self._spans, strict=True):
            block = points[:, span]
            if isinstance(dimension, Choice):
                block[:] = np.eye(block.shape[1])[block.argmax(axis=1)]
            elif dimension.integer:
                (low, high), log = dimension.ends(), dimension.log
                scaled = low + block * (high - low)
                values = np.clip(
                    np.rint(np.exp(scaled) if log else scaled), dimension.low, dimension.high
                )
                block[:] = ((np.log(values) if log else values) - low) / (high - low)
        return self._without_idle(points)

    def _without_idle(self, points: np.ndarray) -> np.ndarray:
        """An inactive parameter lies where it does in the tries, or it would seem unexplored."""
        spans = dict(zip(self._space, self._spans, strict=True))
        middle = self.encode(completed(self._space, {}))
        for name, dimension in self._space.items():
            for other, needed in dimension.when:
                choice = cast(Choice, self._space[other])
                allowed = np.array([canonical(value) in needed for value in choice.values])
                points[points[:, spans[other]] @ allowed == 0, spans[name]] = middle[spans[name]]
        return points

    def encode(self, params: Params) -> list[float]:
        point: list[float] = []
        for name, dimension in self._space.items():
            if isinstance(dimension, Choice):
                point += np.eye(len(dimension.values))[dimension.index(params[name])].tolist()
            else:
                point.append(min(max(dimension.to_unit(params[name]), 0.0), 1.0))
        return point

    def decode(self, point: list[float]) -> Params:
        return {
            name: dimension.values[int(np.argmax(point[span]))]
            if isinstance(dimension, Choice)
            else dimension.from_unit(point[span.start])
            for (name, dimension), span in zip(self._space.items(), self._spans, strict=True)
        }
