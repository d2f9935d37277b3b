"""Ways to choose the next setting. Random search is `Listed` over `sample`."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Protocol

from clustune.core.digests import derive_seed
from clustune.core.space import Params, Space, space_size
from clustune.search.draws import draws

if TYPE_CHECKING:
    from clustune.search.optimizer import SettingOptimizer


class Strategy(Protocol):
    def ask(self) -> Params | None:
        """The next setting, or None when the search is over."""

    def tell(self, setting: Params, gain: float) -> None:
        """Learn how the last one did; higher is better."""


class Listed:
    def __init__(self, settings: Iterable[Params]) -> None:
        self._settings = iter(settings)

    def ask(self) -> Params | None:
        return next(self._settings, None)

    def tell(self, setting: Params, gain: float) -> None:
        pass


class Bayesian:
    """`initial` random settings, then `steps` guided ones, none twice."""

    def __init__(self, space: Space, initial: int, steps: int, stream: object, model: str) -> None:
        self._space, self._stream, self._model = space, stream, model
        self._opening = islice(draws(space, stream), initial)
        self._left = min(initial + steps, space_size(space))
        self._news: list[tuple[Params, float]] = []

    def ask(self) -> Params | None:
        if not self._left:
            return None
        if (setting := next(self._opening, None)) is not None:
            return setting
        news, self._news = self._news, []
        return self._optimizer.next_setting(news)

    def tell(self, setting: Params, gain: float) -> None:
        self._left -= 1
        self._news.append((setting, gain))

    @cached_property
    def _optimizer(self) -> "SettingOptimizer":
        # Slow to import; a small space never gets here.
        from clustune.search.optimizer import SettingOptimizer

        return SettingOptimizer(self._space, derive_seed(self._stream), self._model)
