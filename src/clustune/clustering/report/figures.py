"""Means and shares by cluster, as sums that add up when clusters are merged on the page."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustune.clustering.clusters import Grouping
from clustune.clustering.given import Given
from clustune.clustering.result import Result
from clustune.core.matrix import dense
from clustune.core.weights import mean_intervals
from clustune.data.columns.categories import Categories
from clustune.data.columns.cycles import Cycle
from clustune.data.columns.kind import Quantity
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.outcome import telling_side
from clustune.data.columns.prose import Prose
from clustune.data.columns.table import Column
from clustune.data.columns.traits import Trait
from clustune.data.notation import TEXT

MOST_FIGURES = 6  # of one column


@dataclass(frozen=True)
class Figure:
    heading: str
    sums: np.ndarray  # those of `sums_by_group`, for each cluster and lastly for all rows
    kind: Quantity | None = None  # that writes a mean; a share has none

    def estimates(self) -> np.ndarray:
        """For each line of the sums: the mean, and the ends of its 95% interval."""
        return np.hstack(mean_intervals(self.sums[..., None], self.kind is None))


def described_columns(result: Result, given: Given) -> list[Column]:
    """Without the outcome, whose own values would flatter the segments."""
    outcome = result.model.outcome
    return [one for one in given.described if not outcome or one.kind.name != outcome.name]


def outcome_figures(result: Result, grouping: Grouping) -> list[Figure]:
    if not (outcome := result.model.outcome):
        return []
    sums, kind = outcome.by_cluster(grouping), None if outcome.classes else Numbers([])
    sums = np.concatenate([sums, sums.sum(axis=0, keepdims=True)])
    return [Figure(name, sums[..., at], kind) for at, name in enumerate(outcome.headings)]


class Tally:
    """Sums any column over the clusters of one grouping, with the rows' weights."""

    def __init__(self, result: Result, grouping: Grouping) -> None:
        self._rows = result.require_rows("a report")
        self._weights = self._rows.table.row_weights.astype(float)
        self._portraits = result.portraits(grouping).values()
        labels, self._count = result.labels(grouping), len(grouping.numbers)
        self._places = np.where(labels < 0, self._count, np.searchsorted(grouping.numbers, labels))

    def of(self, column: Column) -> list[Figure]:
        """None for texts and cycles, which have no mean."""
        if isinstance(column.kind, Categories):
            return self._shares(column)
        return self._means(column, None) if _has_mean(column) else []

    def telling(self, most: int) -> list[Figure]:
        """Each cluster's strongest trait, then each one's second, and so on."""
        ranked = [pair for one in self._portraits for pair in enumerate(one.traits)]
        traits = [trait for _, trait in sorted(ranked, key=lambda p: (p[0], -abs(p[1].effect)))]
        # Of many clusters, only some can have their say.
        traits = list({(trait.column, trait.name): trait for trait in traits}.values())
        traits, found = traits[: 3 * most], []
        for column in self._rows.columns:
            found += self._behind(column, traits)
        best = {figure.heading: figure for _, figure in sorted(found, key=lambda pair: pair[0])}
        kept = list(best)[:most]
        return list({one.heading: one for _, one in found if one.heading in kept}.values())

    def _behind(self, column: Column, traits: list[Trait]) -> list[tuple[int, Figure]]:
        """This column's figures for the traits, each with its trait's rank."""
        kind = column.kind
        names = set(kind.headings) if isinstance(kind, Quantity) else {kind.name}
        if not (own := {rank: one for rank, one in enumerate(traits) if one.column in names}):
            return []
        if isinstance(kind, Prose):
            texts = pd.Series(column.values, dtype=TEXT).str.lower()
            words = list(own.items())[: 2 * MOST_FIGURES]
            return [(rank, self._saying(texts, trait.name)) for rank, trait in words]
        if isinstance(kind, Categories):
            shares = {figure.heading: figure for figure in self._shares(column)}
            seldom, first = {h.replace(": ", ": seldom ", 1): h for h in shares}, next(iter(shares))
            wanted = {rank: seldom.get(one.name, one.name) for rank, one in own.items()}
            return [(rank, shares.get(name, shares[first])) for rank, name in wanted.items()]
        if not _has_mean(column):
            return []
        means = {f.heading: f for f in self._means(column, {one.column for one in own.values()})}
        return [(rank, means[trait.column]) for rank, trait in own.items()]

    def _saying(self, texts: pd.Series, word: str) -> Figure:
        has = texts.str.contains(word.lower(), regex=False).to_numpy(float)
        return Figure(f"has “{word}”", self._sums(has))

    def _means(self, column: Column, only: set[str] | None) -> list[Figure]:
        kind, found = column.kind, []
        assert isinstance(kind, Quantity)
        places = [at for at, name in enumerate(kind.headings) if only is None or name in only]
        places = places if only else places[:MOST_FIGURES]
        for at, values in zip(places, dense(column.values[:, places], kind.name).T, strict=True):
            is_flag = ((values == 0) | (values == 1) | np.isnan(values)).all()
            sums = self._sums(values.astype(float))
            found.append(Figure(kind.headings[at], sums, None if is_flag else kind))
        return found

    def _shares(self, column: Column) -> list[Figure]:
        """The commonest first. Of a yes and a no only one side, among the rows that have either."""
        kind, values = column.kind, column.values
        assert isinstance(kind, Categories)
        each = pd.Categorical.from_codes(np.arange(-1, len(values.categories)), dtype=values.dtype)
        codes, levels = pd.factorize(kind.texts(each), sort=True)
        codes, width = codes[values.codes.astype(int) + 1], len(levels)
        cells = np.bincount(self._places * width + codes, self._weights, (self._count + 1) * width)
        held = _with_total(cells.reshape(-1, width))
        order = [at for at in np.argsort(-held[-1], kind="stable") if held[-1, at]]
        if len(sides := [at for at in order if levels[at]]) == 2:
            side = list(levels).index(telling_side(*levels[sides]))
            heading = f"{kind.name}: {levels[side]}{', where known' * (len(order) > 2)}"
            has = np.where(np.isin(codes, sides), codes == side, np.nan)
            return [Figure(heading, self._sums(has))]
        sizes = self._sums(np.zeros(len(codes)))[:, :2]
        return [
            Figure(f"{kind.name}: {levels[at] or 'missing'}", np.hstack([sizes, held[:, [at, at]]]))
            for at in order
        ]

    def _sums(self, values: np.ndarray) -> np.ndarray:
        """`sums_by_group` would be slow for all the columns and views of a page."""
        w, y = self._weights * ~np.isnan(values), np.nan_to_num(values)
        terms = (w, w * w, w * y, w * y * y)
        sums = [np.bincount(self._places, term, self._count + 1) for term in terms]
        return _with_total(np.column_stack(sums))


def _has_mean(column: Column) -> bool:
    return isinstance(column.kind, Quantity) and not isinstance(column.kind, Cycle)


def _with_total(sums: np.ndarray) -> np.ndarray:
    """All rows take the last line, which was for those in no cluster."""
    return np.vstack([sums[:-1], sums.sum(axis=0)])
