"""A table column by column: the methods and measures that need no distance between rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from clustune.core.layout import Layout, Role
from clustune.picking.measures import Partitions
from clustune.picking.views import View

# Chosen with the pool, on the sets of docs/picking.md. Changing one needs `make picker`.
_BINS = 6  # A number with no more values than this is a category too.
_MOST_SPREADS = 4
_STEPS = 15
_PRIOR_ROWS = 2  # Each class leans on the whole table as on so many more rows.
_LEAST_VARIANCE = 0.02  # of a standardized number within a class
_MISMATCH = 1.0  # in k-prototypes, a category's cost beside a squared standard deviation
_DETERMINED = 0.85  # of a column's entropy


@dataclass(frozen=True)
class Attributes:
    numbers: np.ndarray  # standardized
    levels: np.ndarray  # one-hot: of every category, and of every number's bins
    owners: np.ndarray  # for each level, its attribute
    nominal: np.ndarray  # for each attribute, whether it is a category

    @classmethod
    def of(cls, X: np.ndarray, layout: Layout) -> "Attributes":
        codes, measured = [], []
        for source in np.unique(layout.sources):
            places = np.flatnonzero(layout.sources == source)
            part = X[:, places]
            if layout.roles[places[0]] == Role.CATEGORY and part.sum(axis=1).max() == 1:
                codes.append(part @ np.arange(1, len(places) + 1))
                continue
            for place, column in zip(places, part.T, strict=True):
                if len(np.unique(column)) <= _BINS:
                    codes.append(column)
                else:
                    measured.append(place)
        return cls._coded(codes, X[:, measured])

    @classmethod
    def _coded(cls, categories: list[np.ndarray], numbers: np.ndarray) -> "Attributes":
        edges = np.quantile(numbers, np.arange(1, _BINS) / _BINS, axis=0).T
        bins = [np.searchsorted(own, column) for own, column in zip(edges, numbers.T, strict=True)]
        one_hot = [column[:, None] == np.unique(column) for column in categories + bins]
        owners = np.repeat(np.arange(len(one_hot)), [part.shape[1] for part in one_hot])
        if numbers.size:
            numbers = View(numbers).unskewed().standardized(_MOST_SPREADS).points
        nominal = np.arange(len(one_hot)) < len(categories)
        return cls(numbers.astype(np.float32), np.hstack(one_hot, dtype="f"), owners, nominal)

    def latent_classes(self, labels: np.ndarray) -> np.ndarray:
        """EM from `labels`. In a class, categories and Gaussian numbers are all independent."""
        levels, numbers = self.levels[:, self.nominal[self.owners]], self.numbers
        facts = np.hstack([levels, numbers, numbers**2])
        shares = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        prior, ends = _PRIOR_ROWS * facts.mean(axis=0), levels.shape[1] + np.r_[0, numbers.shape[1]]
        for _ in range(_STEPS):
            sizes = shares.sum(axis=0)[:, None] + _PRIOR_ROWS
            chances, means, squares = np.split((shares.T @ facts + prior) / sizes, ends, axis=1)
            variances = np.maximum(squares - means**2, _LEAST_VARIANCE)
            odds = (
                facts @ np.hstack([np.log(chances + 1e-30), means / variances, -0.5 / variances]).T
            )
            odds += np.log(sizes[:, 0]) - (means**2 / variances + np.log(variances)).sum(1) / 2
            shares = np.exp(np.maximum(odds - odds.max(axis=1, keepdims=True), -30))
            shares /= shares.sum(axis=1, keepdims=True)
        return shares.argmax(axis=1)

    def k_prototypes(self, labels: np.ndarray) -> np.ndarray:
        """Huang's, from `labels`: a cluster is its numbers' means and its categories' modes."""
        kept = self.nominal[self.owners]
        levels, starts = self.levels[:, kept], np.unique(self.owners[kept], return_index=True)[1]
        for _ in range(_STEPS):
            members = (labels == np.unique(labels)[:, None]).astype(np.float32)
            means = members @ self.numbers / members.sum(axis=1, keepdims=True)
            counts = members @ levels - np.linspace(0, 0.5, levels.shape[1])  # This breaks ties.
            modes = counts == np.maximum.reduceat(counts, starts, axis=1)[:, self.owners[kept]]
            fits = 2 * self.numbers @ means.T - (means**2).sum(1) + _MISMATCH * levels @ modes.T
            before, labels = labels, fits.argmax(axis=1)
            if (before == labels).all():
                break
        return labels

    def measure(self, parts: Partitions) -> dict[str, np.ndarray]:
        """How much of what ties the columns together each partition explains.

        That is the information that it holds on them, less its own entropy. Crossing a partition
        with one more category adds as much to the one as to the other, and so gains nothing.
        """
        rows = len(self.levels)
        starts = np.unique(self.owners, return_index=True)[1]

        def entropies(counts: np.ndarray) -> np.ndarray:
            return -xlogy(counts, counts / rows) / rows

        own = parts.total(entropies(parts.sizes))
        columns = np.add.reduceat(entropies(self.levels.sum(axis=0)), starts) + 1e-6
        joint = np.add.reduceat(parts.total(entropies(parts.sums(self.levels))), starts, axis=1)
        told = own[:, None] + columns - joint
        freedom = np.outer(parts.counts - 1, np.bincount(self.owners) - 1) / rows
        explained = told.sum(axis=1) - own
        beyond_chance = np.maximum(told - freedom / 2, 0)
        shares = beyond_chance / columns
        ranked = -np.sort(-np.pad(beyond_chance, ((0, 0), (0, 2))), axis=1) / own[:, None]
        determined = (told / columns > _DETERMINED) & self.nominal
        return {
            "explained ties": _of_best(explained - freedom.sum(axis=1) / 2),
            "AIC": _of_best(explained - freedom.sum(axis=1)),
            "BIC": _of_best(explained - freedom.sum(axis=1) * np.log(rows) / 2),
            "ties per bit": _of_best(beyond_chance.sum(axis=1) / own),
            "mean column told": shares.mean(axis=1),
            "most column told": shares.max(axis=1),
            "categories told": shares @ self.nominal / max(self.nominal.sum(), 1),
            "numbers told": shares @ ~self.nominal / max((~self.nominal).sum(), 1),
            "told by best column": ranked[:, 0],
            "told by second column": ranked[:, 1],
            "told by third column": ranked[:, 2],
            "log telling columns": np.log1p(shares.sum(1) ** 2 / ((shares**2).sum(1) + 1e-9)),
            "crossing": np.minimum((told * determined).sum(axis=1) / own, 1),
        }


def _of_best(values: np.ndarray) -> np.ndarray:
    return np.maximum(values / max(np.abs(values.max()), 1e-3), -1)
