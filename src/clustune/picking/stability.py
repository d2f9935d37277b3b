"""Stability: whether a cluster is found again when some of the rows are clustered anew."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Resamples:
    """Runs that aim at each of some clusterings. They are made when they are first needed."""

    targets: np.ndarray  # labels from 0, by clustering and row; the pick first
    origins: list[str]  # of each: "picked", "many-groups" or "asked"
    # It gives some targets' labels, by run and row. None once they are stored.
    rerun: Callable[[np.ndarray, list[str]], list[np.ndarray]] | None
    runs: dict[int, np.ndarray] = field(default_factory=dict)

    def stability(self, inside: np.ndarray) -> float:
        """The mean Jaccard index of these rows with the cluster most like them in each run.

        The runs are those for the target that has the cluster most like them.
        """
        target = int(np.argmax([_best_jaccard(inside, labels) for labels in self.targets]))
        # Often only the pick's are wanted. The others share most of their work.
        self._make_runs(len(self.targets) if target else 1)
        return float(np.mean([_best_jaccard(inside, labels) for labels in self.runs[target]]))

    def complete(self) -> None:
        self._make_runs(len(self.targets))

    def _make_runs(self, first: int) -> None:
        """For the `first` so many targets."""
        if self.rerun and (missing := [one for one in range(first) if one not in self.runs]):
            runs = self.rerun(self.targets[missing], [self.origins[one] for one in missing])
            self.runs.update(zip(missing, runs, strict=True))


def _best_jaccard(inside: np.ndarray, labels: np.ndarray) -> float:
    sizes = np.bincount(labels)
    shared = np.bincount(labels[inside], minlength=len(sizes))
    return float((shared / np.maximum(sizes + inside.sum() - shared, 1)).max())
