"""A gold method on a dataset whose labelings have different numbers of classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustune.core.space import Params
from clustune.core.trial import TrialResult
from clustune.search.strategies import Strategy
from clustune.search.trials import Trials


@dataclass
class BestOfEach:
    """Stands in for `Trials`. A try runs with each number, and its best run counts."""

    each: list[Trials]  # Each is scored against the labelings that have its number of classes.
    sign: int

    def follow(self, strategies: list[Strategy], sign: int) -> Iterator[tuple[int, TrialResult]]:
        for number, strategy in enumerate(strategies):
            while (setting := strategy.ask()) is not None:
                result = self.run(setting)
                strategy.tell(setting, sign * result["score"])
                yield number, result

    def run(self, setting: Params) -> TrialResult:
        results = [trials.run(setting) for trials in self.each]
        return max(results, key=lambda r: (r["status"] == "ok", self.sign * r["score"]))

    def labels(self, setting: Params) -> np.ndarray | None:
        """`setting` is a trial's, and so holds the number that won."""
        return self.each[0].labels(setting)

    def close(self) -> None:
        for trials in self.each:
            trials.close()
