"""A model, with the rows that it was found in if those are at hand: what its clusters are."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd

from clustune.clustering.assigning import confidences
from clustune.clustering.clusters import Grouping
from clustune.clustering.model import Model
from clustune.clustering.naming import distinct_names
from clustune.clustering.portraits import Portrait
from clustune.clustering.rules import Rule
from clustune.core.thread_limits import thread_limits
from clustune.errors import InputError
from clustune.scoring.agreement import crosstab
from clustune.scoring.external import similarity

if TYPE_CHECKING:  # They bring the whole search with them, which placing new rows does not need.
    from clustune.clustering.rows import Rows

_NESTED = 0.9  # of the rows are in the commonest coarse cluster of their fine one
_COMPARED_ROWS = 100_000
_OF_ALTERNATIVES = [
    "n_clusters",
    "relation",
    "ari_with_pick",
    "support",
    "method",
    "params",
    "labels",
]

Fact = TypeVar("Fact")


@dataclass(frozen=True)
class Result:
    """Facts of a cluster are worked out when they are first wanted, and kept in the model."""

    model: Model
    rows: Rows | None

    def require_rows(self, wanted: str) -> Rows:
        self.model.require_search(wanted)
        if self.rows is None:
            raise InputError(
                f"{wanted} cannot be had from a saved model, which holds no rows",
                "load the folder that `clustune cluster` wrote",
                "fit again",
            )
        return self.rows

    @property
    def current(self) -> Grouping:
        return self.model.current

    @property
    def levels(self) -> list[Grouping]:
        return self.model.clustering.levels(self.current)

    def labels(self, grouping: Grouping) -> np.ndarray:
        return grouping.labels(self.require_rows("the rows' clusters").parts[grouping.which])

    def confidence(self, grouping: Grouping, some: np.ndarray | None = None) -> np.ndarray:
        rows, labels = self.require_rows("confidence"), self.labels(grouping)
        if some is not None and len(some) < len(labels):
            return confidences(rows.placing_of(some), grouping, labels[some])
        found = confidences(rows.placing, grouping, labels)  # It may know their neighbours already.
        return found if some is None else found[some]

    def sizes(self, grouping: Grouping) -> np.ndarray:
        parts = self.model.clusterings[grouping.which].sizes
        return np.bincount(grouping.homes, parts).astype(parts.dtype)[grouping.numbers]

    def portraits(self, grouping: Grouping) -> dict[int, Portrait]:
        def paint(rows: Rows, number: int, inside: np.ndarray) -> Portrait:
            return rows.portrait(grouping.which, inside)

        return self._each(grouping, self.model.portraits.portraits, paint, Portrait())

    def rules(self, grouping: Grouping) -> dict[int, Rule]:
        portraits = self.portraits(grouping)

        def learn(rows: Rows, number: int, inside: np.ndarray) -> Rule:
            return rows.rule(inside, portraits[number])

        return self._each(grouping, self.model.portraits.rules, learn, Rule())

    def stabilities(self, grouping: Grouping) -> dict[int, float]:
        """Runs agree on how to halve one cloud, and that makes no half of it a group."""
        if not self.model.require_search("stability").has_structure:
            return dict.fromkeys(grouping.numbers, np.nan)

        def measure(rows: Rows, number: int, inside: np.ndarray) -> float:
            return rows.resamples.stability(inside[rows.shown])

        return self._each(grouping, self.model.portraits.stabilities, measure, np.nan)

    def names(self, grouping: Grouping) -> dict[int, str]:
        keys = {number: grouping.key(number) for number in grouping.numbers}
        settled = {n: self.model.names[key] for n, key in keys.items() if key in self.model.names}
        by_class = bool(self.model.search and self.model.search.guided)
        return distinct_names(self.portraits(grouping), settled, by_class)

    def sole_column(self, grouping: Grouping) -> str | None:
        return self.rows.sole_column(self.labels(grouping)) if self.rows else None

    def describe(self) -> pd.DataFrame:
        total, grouping = self.model.require_search("a description").total, self.current
        portraits, rules = self.portraits(grouping).values(), self.rules(grouping).values()
        table = pd.DataFrame(index=pd.Index(grouping.numbers, name="cluster"))
        table["name"] = self.names(grouping).values()
        table["size"] = self.sizes(grouping)
        table["share"] = table["size"] / total
        if self.model.outcome:
            table = table.join(self.model.outcome.table(grouping))
        table["stability"] = self.stabilities(grouping).values()
        table["traits"] = [portrait.brief for portrait in portraits]
        table["rule"] = [rule.text for rule in rules]
        table["rule_precision"] = [rule.precision for rule in rules]
        table["rule_recall"] = [rule.recall for rule in rules]
        table["typical_rows"] = [portrait.typical for portrait in portraits]
        if any(classes := [portrait.known_class for portrait in portraits]):
            table["known_class"] = classes
        return table

    def relation(self, one: Grouping, other: Grouping) -> tuple[str, float]:
        """Whether `one` is finer, coarser or different, and its ARI with `other`."""
        step = len(self.require_rows("alternatives").table) // _COMPARED_ROWS + 1
        mine, theirs = (self.labels(grouping)[::step] + 1 for grouping in (one, other))
        shared, more = crosstab(mine, theirs), len(one.numbers) - len(other.numbers)
        nested = shared.max(axis=int(more > 0)).sum() >= _NESTED * len(mine)
        relation = "different" if not (nested and more) else "finer" if more > 0 else "coarser"
        return relation, similarity(mine, theirs)

    def alternatives(self) -> pd.DataFrame:
        rows = []
        for which, one in enumerate(self.model.clusterings[1:], 1):
            grouping = self.model.as_found(which)
            count, relation = len(grouping.numbers), self.relation(grouping, self.model.as_found(0))
            params = one.params | {"n_clusters": count}
            rows.append((count, *relation, one.support, one.method, params, self.labels(grouping)))
        index = pd.RangeIndex(1, len(rows) + 1, name="alternative")
        return pd.DataFrame(rows, index, _OF_ALTERNATIVES)

    def for_keeping(self) -> Model:
        """With all that is told of the current clusters, and with the names of the others."""
        if self.rows:
            self.describe()
            found = map(self.model.as_found, range(len(self.model.clusterings)))
            for grouping in (*found, *self.levels):
                self.portraits(grouping)
        return self.model

    def _each(
        self,
        grouping: Grouping,
        known: dict[str, Fact],
        find: Callable[[Rows, int, np.ndarray], Fact],
        unknown: Fact,
    ) -> dict[int, Fact]:
        keys = {number: grouping.key(number) for number in grouping.numbers}
        if self.rows and (missing := [number for number in keys if keys[number] not in known]):
            labels = self.labels(grouping)
            with thread_limits(1):
                known |= {keys[n]: find(self.rows, n, labels == n) for n in missing}
        return {number: known.get(key, unknown) for number, key in keys.items()}
