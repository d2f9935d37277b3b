"""Make the pool: each family's clusterings of each view, measured in all views."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from clustune.core.layout import Layout
from clustune.core.matrix import Matrix
from clustune.core.partition import as_partition
from clustune.errors import InputError
from clustune.kernels.threads import in_parallel
from clustune.picking.assigner import Assigner
from clustune.picking.attributes import Attributes
from clustune.picking.families import Families, Groundwork, cluster_counts
from clustune.picking.measures import Partitions, gaps, measure, valleys
from clustune.picking.repeats import unrounded
from clustune.picking.representations import TABLES, represent
from clustune.picking.views import View, apply
from clustune.scoring.agreement import agreements

MOST_ROWS = 3000
COMPARED_ROWS = 500  # Agreement is taken on so many.
_LATENT_VIEWS = ("standardized", "one-hot", "factors")
_MOST_ATTRIBUTES = 300
_AXES_AS_ATTRIBUTES = 20
_BATCH = 100  # candidates that are measured at once, so that their sums stay in the cache

Progress = Callable[[str, float], None]  # a stage, and the share of all work that is done


@dataclass(frozen=True)
class Candidate:
    view: str
    method: str
    setting: dict[str, float]
    labels: np.ndarray
    assigner: Assigner | None = None  # its own, if it was found among more rows than the pool's

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1


@dataclass(frozen=True)
class Pool:
    kind: str
    given: View  # the rows, without their constant columns
    views: dict[str, View]
    candidates: list[Candidate]
    labels: np.ndarray  # by candidate and row
    measures: np.ndarray  # by view, candidate and measure
    borders: np.ndarray  # each candidate's BORDERS, in its own view
    by_column: dict[str, np.ndarray]  # what `Attributes.measure` gives
    agreement: np.ndarray  # the ARI between each two candidates


def silent(stage: str, done: float) -> None:
    """Progress that nobody watches."""


def make_pool(
    X: Matrix,
    layout: Layout | None = None,
    wanted: tuple[int, int] | None = None,
    seed: int = 0,
    threads: int = 1,
    progress: Progress = silent,
    for_outcome: View | None = None,
) -> Pool:
    """`X` has rows in random order, not all alike. `wanted` is a range of counts to cover.

    A view `for_outcome` takes the place of all others.
    """
    layout = layout or Layout.of_numbers(X.shape[1])
    if for_outcome:
        kind, given, views = "outcome", for_outcome, {"contributions": for_outcome}
    else:
        kind, given, views = represent(X, layout, np.random.default_rng(seed))
    spread_out = unrounded(X, layout, np.random.default_rng(seed))
    attributes = attributes_of(kind, given, views, layout)
    counts, finished = cluster_counts(X.shape[0], wanted), count(1)
    clouds, trees = {}, {}

    def tick() -> None:
        progress("searching", 0.8 * next(finished) / (len(views) + 2))

    def search(name: str) -> list[Candidate]:
        view = views[name]
        points = view.points if spread_out is X else apply(view.operations, spread_out)
        groundwork = Groundwork(points, seed)
        clouds[name], trees[name] = groundwork.cloud, groundwork.spanning_tree
        twins, found = first_twins(views[name].points), []
        own = attributes if kind in TABLES and name in _LATENT_VIEWS else None
        for method, setting, labels in Families(groundwork, counts, own).all():
            labels = as_partition(labels[twins], len(labels)).astype(np.int16)
            if 0 < labels.max() < max(100, 2 * counts[-1]):
                found.append(Candidate(name, method, setting, labels))
        tick()
        return found

    def judge(name: str) -> tuple[np.ndarray, list[list[float]]]:
        tree, own = trees[name], (c.labels for c in candidates if c.view == name)
        borders = [valleys(clouds[name].points, labels) + gaps(*tree, labels) for labels in own]
        return np.vstack([measure(clouds[name], batch) for batch in batches]), borders

    tick()
    candidates = [one for found in in_parallel(search, views, threads) for one in found]
    if not candidates:
        raise InputError("the rows' distances are too large or too small to compute; rescale them")
    parts = Partitions(np.array([candidate.labels for candidate in candidates]))
    batches = [*map(Partitions, np.array_split(parts.labels, len(candidates) // _BATCH + 1))]
    tasks: list[Callable[[], Any]] = [
        lambda: agreements(parts.labels[:, :COMPARED_ROWS]).astype(np.float32)
    ]
    tasks += [partial(judge, name) for name in views]
    agreement, *judged = in_parallel(lambda task: task(), tasks, threads)
    measures, edges = np.array([m for m, _ in judged]), np.array([r for _, b in judged for r in b])
    tick()
    by_column = attributes.measure(parts)
    return Pool(kind, given, views, candidates, parts.labels, measures, edges, by_column, agreement)


def attributes_of(kind: str, given: View, views: dict[str, View], layout: Layout) -> Attributes:
    """Of a table, its columns. Other data has too many, and their leading axes stand in."""
    if kind in TABLES and len(np.unique(layout.sources)) <= _MOST_ATTRIBUTES:
        return Attributes.of(given.points, layout.take(given.operations[0][1]["kept"]))
    axes = next(iter(views.values())).first(_AXES_AS_ATTRIBUTES).points
    return Attributes.of(axes, Layout.of_numbers(axes.shape[1]))


def first_twins(points: np.ndarray) -> np.ndarray:
    """For each row, the first that is like it. Such rows must share a cluster."""
    _, first, kinds = np.unique(points.round(9), axis=0, return_index=True, return_inverse=True)
    return first[kinds]
