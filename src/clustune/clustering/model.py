"""All that it takes to place new rows in the clusters that were found, and to say what they are."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clustune.clustering.clusters import Clustering, Grouping
from clustune.clustering.outcomes import OutcomeSums
from clustune.clustering.portraits import Portraits
from clustune.clustering.request import Request
from clustune.clustering.shifts import Usual
from clustune.core.thread_limits import thread_limits
from clustune.data.columns.table import Table
from clustune.data.logs.summary import Summary
from clustune.data.matrices.coding import Coding, Encoded
from clustune.data.sheet import Sheet
from clustune.data.sources.meanings import embedding_on
from clustune.errors import InputError
from clustune.picking.assigner import Assigner, Near
from clustune.picking.rare_groups import RareGroups

CLOSE_CALL = "was a close call"  # in the one note that a new search of the same rows outdates


@dataclass(frozen=True)
class Search:
    """What is worth telling of the search."""

    rows: int
    kind: str
    tries: int
    has_structure: bool  # whether the rows fall into groups, rather than being one cloud
    guided: bool  # by known classes
    notes: list[str] = field(default_factory=list)
    weight: float | None = None  # of all rows, if they have weights

    @property
    def total(self) -> float:
        return self.weight or self.rows


@dataclass(frozen=True)
class Model:
    coding: Coding
    assigners: list[Assigner]
    rare: RareGroups
    clusterings: list[Clustering]  # the pick, then its alternatives
    current: Grouping
    request: Request
    id_columns: list[str]
    inputs: list[str]  # the first table's columns, in their order
    search: Search | None  # Models of format 1 have neither this
    usual: list[Usual]  # nor these.
    reading: dict[str, Any] = field(default_factory=dict)  # the options that its file was read by
    portraits: Portraits = field(default_factory=Portraits)
    names: dict[str, str] = field(default_factory=dict)  # that are settled, by their clusters' keys
    given_names: list[str] = field(default_factory=list)  # those of them that the user chose
    revised: bool = False
    outcome: OutcomeSums | None = None
    summary: Summary | None = None  # how a log becomes the rows

    @property
    def clustering(self) -> Clustering:
        return self.clusterings[self.current.which]

    def as_found(self, which: Any) -> Grouping:
        if which not in range(count := len(self.clusterings)):
            raise InputError(f"there is no alternative {which!r}", f"choose 0 to {count - 1}")
        return Grouping(int(which), self.clusterings[int(which)].homes)

    def require_search(self, wanted: str) -> Search:
        if self.search is None:
            cause = f"{wanted} cannot be had from a model of clustune 0.1.0"
            lacks = "traits, rules, levels, splits, profiles and checks of columns need a new fit"
            raise InputError(f"{cause}: {lacks}", "cluster again, with --like to keep its numbers")
        return self.search

    def with_notes(self, notes: list[str]) -> "Model":
        return replace(self, search=self.search and replace(self.search, notes=notes))

    def by_position(self, sheet: Sheet) -> Sheet:
        """Its columns take the names of those that were clustered."""
        if (width := len(sheet.names)) != len(self.inputs):
            raise InputError(
                f"X has {width} features, but TunedClustering is expecting {len(self.inputs)} "
                "features as input",
                "give the columns that were clustered, in their order",
            )
        return sheet.renamed(self.inputs)


class Placing:
    """Some rows on their way into a model's clusters. Finding their neighbours is the cost."""

    def __init__(self, model: Model, encoded: Encoded, threads: int) -> None:
        self.model = model
        self.encoded = encoded
        self._threads = threads
        self._near: dict[int, Near] = {}
        with thread_limits({"blas": 1, "openmp": threads}):
            self.rare_group = model.rare(encoded.X)

    @classmethod
    def of(cls, model: Model, table: Table, threads: int) -> "Placing":
        with embedding_on(threads):
            return cls(model, model.coding.encode(table), threads)

    def near(self, assigner: int) -> Near:
        if assigner not in self._near:
            with thread_limits(1):
                near = self.model.assigners[assigner].near(self.encoded.X, self._threads)
            self._near[assigner] = near
        return self._near[assigner]

    def parts(self, one: Clustering) -> np.ndarray:
        """Each row's part, or -1."""
        assigner, noise = self.model.assigners[one.assigner], self.model.request.noise
        parts = assigner.place(self.near(one.assigner), one.parts, one.homes, noise)
        rare = self.rare_group >= 0
        parts[rare] = one.rare_parts[self.rare_group[rare]]
        parts[self.encoded.empty] = -1
        return parts


def are_positions(names: list[str]) -> bool:
    """Whether columns go by number, as those of an array or of a file with no header do."""
    return bool(names) and all(n.isdecimal() and int(n) <= len(names) + 1 for n in names)
