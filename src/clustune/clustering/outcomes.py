"""Each segment's outcome, on rows that did not shape the segments."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustune.clustering.clusters import Grouping
from clustune.core.weights import mean_intervals


@dataclass(frozen=True)
class OutcomeSums:
    name: str
    classes: list[str]  # whose shares are told; none for a number
    found: bool  # whether the columns say anything of it. If not, the clusters are the usual ones.
    sums: list[np.ndarray]  # for each clustering, those of `sums_by_group` by part

    @property
    def headings(self) -> list[str]:
        return [f"{self.name}: {one}" for one in self.classes] or [self.name]

    def by_cluster(self, grouping: Grouping) -> np.ndarray:
        parts = self.sums[grouping.which]
        return np.array([parts[grouping.homes == n].sum(axis=0) for n in grouping.numbers])

    def table(self, grouping: Grouping) -> pd.DataFrame:
        """The mean, or the share of each class, with its 95% interval."""
        found = mean_intervals(self.by_cluster(grouping), bool(self.classes))
        names = [f"outcome_{one}" for one in self.classes] if len(self.classes) > 1 else ["outcome"]
        columns = {
            name + end: values[:, place]
            for place, name in enumerate(names)
            for end, values in zip(("", "_low", "_high"), found, strict=True)
        }
        return pd.DataFrame(columns, pd.Index(grouping.numbers, name="cluster"))

    def explained(self, grouping: Grouping) -> float:
        """The share of its variance that the clusters' means explain, less what chance gives."""
        sums = self.by_cluster(grouping)
        weight, squared, total, squares = np.moveaxis(sums[sums[:, 0, 0] > 0], 1, 0)
        whole = (squares.sum(axis=0) - total.sum(axis=0) ** 2 / weight.sum(axis=0)).sum()
        within, rows = (squares - total**2 / weight).sum(), weight.sum() ** 2 / squared.sum()
        rows /= sums.shape[2]
        return max(1 - within / whole * (rows - 1) / max(rows - len(weight), 1), 0.0)
