"""The rows that were clustered, and what can be said of any cluster among them."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from clustune.clustering.conditions import Condition
from clustune.clustering.model import Model, Placing
from clustune.clustering.portraits import Portrait, traits_of
from clustune.clustering.rules import Rule, Ruler
from clustune.core.dataset import sample_rows
from clustune.core.matrix import dense
from clustune.core.weights import drawn_by_weight
from clustune.data.columns.choices import Choices
from clustune.data.columns.kind import Members
from clustune.data.columns.prose import Prose
from clustune.data.columns.table import Column, Table
from clustune.data.columns.traits import Contrast
from clustune.data.matrices.coding import Encoded
from clustune.data.sheet import Sheet
from clustune.picking.stability import Resamples
from clustune.picking.views import apply

_TYPICAL_ROWS = 3
_DESCRIBED_ROWS = 20_000  # A larger table's traits come from a sample,
_DESCRIBED_VALUES = 5_000_000  # and a wide one's from a smaller.
_VALUES_IN_A_TEXT = 30
_MOST_RULED = 100  # columns; of more, a rule takes only those of its cluster's traits
_MAP_EPOCHS = 150  # Twice as many keep hardly more neighbours together.


@dataclass
class Rows:
    model: Model  # as it was found
    table: Table
    written: Sheet  # the table as pandas holds it, for the rules
    parts: np.ndarray  # by clustering and row
    shown: np.ndarray  # the rows that were searched, and some more of each cluster with few there
    resamples: Resamples
    threads: int
    encoded: Encoded | None = None
    maps: dict[int, np.ndarray] = field(default_factory=dict)  # those made so far, by assigner

    def __getstate__(self) -> dict[str, object]:
        """Users pickle estimators. What is cached can be made again, and holds local functions."""
        return {one.name: getattr(self, one.name) for one in fields(self)}

    @cached_property
    def placing(self) -> Placing:
        if self.encoded is None:
            return Placing.of(self.model, self.table, self.threads)
        return Placing(self.model, self.encoded, self.threads)

    def placing_of(self, some: np.ndarray) -> Placing:
        """The last is kept, as a page asks for the same rows under each clustering."""
        if (key := some.tobytes()) not in self._last_placing:
            encoded = self.placing.encoded
            encoded = replace(encoded, X=encoded.X[some], empty=encoded.empty[some])
            self._last_placing.clear()
            self._last_placing[key] = Placing(self.model, encoded, self.threads)
        return self._last_placing[key]

    @cached_property
    def _last_placing(self) -> dict[bytes, Placing]:
        return {}

    @cached_property
    def columns(self) -> list[Column]:
        """Those that were clustered on, in the order of their file."""
        used = [kind.names for kind in self.model.coding.kinds]
        places = {name: place for place, name in enumerate(self.model.inputs)}
        columns = [column for column in self.table.columns if column.kind.names in used]
        return sorted(columns, key=lambda column: places.get(column.kind.names[0], 0))

    def points(self, which: int, rows: np.ndarray) -> np.ndarray:
        assigner = self.model.assigners[self.model.clusterings[which].assigner]
        return apply(assigner.operations, self.placing.encoded.X[rows])

    def map_of(self, which: int) -> np.ndarray:
        """The shown rows in a plane, as that clustering's representation has them."""
        if (assigner := self.model.clusterings[which].assigner) not in self.maps:
            from clustune.picking.geometry import NEIGHBOURS, Cloud  # It starts numba.

            cloud, random = Cloud(self.points(which, self.shown)), np.random.default_rng(0)
            self.maps[assigner] = cloud.layout(cloud.graph(NEIGHBOURS), random, 2, _MAP_EPOCHS)
        return self.maps[assigner]

    def make_all_runs(self) -> None:
        """Of resampling. One cloud has no stability to measure, whatever is made of it later."""
        if self.model.require_search("stability").has_structure:
            self.resamples.complete()

    def portrait(self, which: int, inside: np.ndarray) -> Portrait:
        members = self.shown[inside[self.shown]]
        points = self._shown_points[which][inside[self.shown]]
        gaps = np.linalg.norm(points - np.median(points, axis=0), axis=1) if len(points) else []
        return Portrait(
            traits_of(self._contrasts, inside[self._described]),
            pd.unique(members[np.argsort(gaps, kind="stable")])[:_TYPICAL_ROWS].tolist(),
            None if self.table.classes is None else _commonest(self.table.classes[inside]),
        )

    def rule(self, inside: np.ndarray, portrait: Portrait) -> Rule:
        names, words = self._ruled, []
        if len(names) > _MOST_RULED:
            names = [name for name in names if name in {trait.column for trait in portrait.traits}]
        for kind in (column.kind for column in self.columns):
            terms = kind.options if isinstance(kind, Choices) else []
            if isinstance(kind, Prose):
                terms = [trait.name for trait in portrait.traits if trait.column == kind.name]
            words += [Condition(name, "contains", term) for name in kind.names for term in terms]
        return self._ruler.rule(inside, names, words)

    def sole_column(self, labels: np.ndarray) -> str | None:
        if 1 < len(self._ruled) <= _MOST_RULED and labels.max() > 0:
            return self._ruler.sole_column(labels, self._ruled)
        return None

    @cached_property
    def _shown_points(self) -> list[np.ndarray]:
        return [self.points(which, self.shown) for which in range(len(self.parts))]

    @cached_property
    def _described(self) -> np.ndarray:
        width = sum(len(column.kind.names) for column in self.columns) + _VALUES_IN_A_TEXT
        most = min(_DESCRIBED_VALUES // width, _DESCRIBED_ROWS)
        if (weights := self.table.weights) is None:
            return np.union1d(sample_rows(len(self.table), most, 0), self.shown)
        count = min(weights.sum(), most) if weights.dtype.kind == "i" else most
        return drawn_by_weight(np.arange(len(weights)), weights, count)

    @cached_property
    def _contrasts(self) -> list[Contrast]:
        counted = self.model.require_search("traits").kind == "counts"
        found = (c.kind.contrast(c.values[self._described], counted) for c in self.columns)
        return list(filter(None, found))

    @cached_property
    def _ruled(self) -> list[str]:
        kinds = (column.kind for column in self.columns if not isinstance(column.kind, Prose))
        return list(dict.fromkeys(name for kind in kinds for name in kind.names))

    @cached_property
    def _ruler(self) -> Ruler:
        return Ruler(self._written_column, self.shown, self.table.row_weights)

    def _written_column(self, name: str) -> pd.Series:
        if name in self.written.cells or not (block := self.written.block):
            return self.written.cells[name]
        return pd.Series(dense(block.X[:, [block.names.index(name)]], name)[:, 0], name=name)


def profile(
    columns: list[Column], labels: np.ndarray, numbers: list[int], weights: np.ndarray | None = None
) -> pd.DataFrame:
    """By cluster: the mean of each number, and the commonest and the shares of each category."""
    members = members_of(labels, numbers, weights)
    found: dict[str, object] = {}
    for column in columns:
        found |= column.kind.profile(column.values, members)
    return pd.DataFrame(found, pd.Index(numbers, name="cluster"))


def members_of(
    labels: np.ndarray, numbers: list[int], weights: np.ndarray | None = None
) -> Members:
    rows = np.flatnonzero(labels >= 0)
    places = np.searchsorted(numbers, labels[rows])
    own = np.ones(len(rows)) if weights is None else weights[rows]
    shares = own / np.maximum(np.bincount(places, own), 1e-300)[places]
    return sparse.csr_array((shares, (places, rows)), (len(numbers), len(labels)))


def _commonest(classes: np.ndarray) -> str | None:
    names, counts = np.unique(classes[classes != ""], return_counts=True)
    return str(names[counts.argmax()]) if len(names) else None
