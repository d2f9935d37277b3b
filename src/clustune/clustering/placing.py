"""Build the model of the chosen clusterings, and give every row its part in each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from clustune.clustering.choosing import Chosen
from clustune.clustering.clusters import Clustering, Grouping, by_size
from clustune.clustering.model import Model, Placing
from clustune.clustering.request import Request
from clustune.clustering.sampling import Sample
from clustune.clustering.sizes import enlarged
from clustune.core.partition import cut
from clustune.core.thread_limits import thread_limits
from clustune.data.columns.table import Table
from clustune.errors import InputError
from clustune.picking.assigner import Assigner
from clustune.picking.choice import Beliefs
from clustune.picking.guidance import Guide
from clustune.picking.joining import former_clusters
from clustune.picking.nesting import nest
from clustune.picking.pool import Candidate, Pool

_MOST_ROUNDS = 30
_ANY_WEIGHT = 1e-12

# Chosen on half of the families of docs/picking.md.
_OPINIONS = 48
# Each is a temperature, which scores are divided by, and the most candidates to draw from.
_FOR_LEVELS = (1.5, 150)
_FOR_CONFIDENCE = (3, 400)


def place_rows(
    table: Table,
    sample: Sample,
    pool: Pool,
    guide: Guide,
    chosen: Chosen,
    classes: np.ndarray,
    request: Request,
) -> tuple[Model, np.ndarray]:
    """The model lacks its `search` and `usual`. The parts are by clustering and row."""
    by_view = _assigners(pool, guide, [candidate for candidate, _ in chosen])
    model = Model(
        coding=sample.coding,
        assigners=list(by_view.values()),
        rare=sample.rare,
        clusterings=[],
        current=Grouping(0, np.zeros(1, int)),
        request=request,
        id_columns=list(table.id_columns),
        inputs=list(table.inputs),
        search=None,
        usual=[],
    )
    placing = Placing(model, sample.encoded, request.threads)
    opinions, weights, settled = _opinions(guide, *_FOR_LEVELS), table.row_weights, []
    for candidate, support in chosen:
        assigner = candidate.assigner or replace(by_view[candidate.view], opinions=opinions)
        nested = partial(_nested, candidate, support, list(by_view).index(candidate.view), assigner)
        settled.append(_settle(placing, candidate, assigner, nested, sample, classes, weights))
    clusterings = [clustering for clustering, _ in settled]
    model = replace(model, clusterings=clusterings, current=Grouping(0, clusterings[0].homes))
    return model, np.array([parts for _, parts in settled])


def _opinions(guide: Guide, temperature: float, most: int) -> np.ndarray:
    beliefs = Beliefs.of(guide.candidates, guide.scores / temperature, most)
    return np.array([candidate.labels for candidate in beliefs.drawn(_OPINIONS)])


def _assigners(pool: Pool, guide: Guide, chosen: list[Candidate]) -> dict[str, Assigner]:
    """One for each view, since finding the neighbours is the cost."""
    opinions = _opinions(guide, *_FOR_CONFIDENCE)
    views = {one.view: (one.assigner, pool.views[one.view]) for one in chosen}
    return {
        name: own or Assigner(view.operations, view.points, opinions)
        for name, (own, view) in views.items()
    }


def _settle(
    placing: Placing,
    candidate: Candidate,
    assigner: Assigner,
    nested: Callable[[np.ndarray, float, int], Clustering],
    sample: Sample,
    classes: np.ndarray,
    weights: np.ndarray,
) -> tuple[Clustering, np.ndarray]:
    """A cluster may be large enough in the sample and not among all rows, so this takes rounds."""
    request, rare = placing.model.request, len(sample.rare)
    least, wanted = request.least_rows(weights.sum()), request.wanted_beside(rare)
    labels = assigner.opinions[0] if candidate.assigner else candidate.labels
    for _ in range(_MOST_ROUNDS):
        with thread_limits(1):
            one = nested(labels, least / weights.sum(), rare)
        parts = placing.parts(one)
        if not candidate.assigner:
            _respect_classes(parts, one, sample.rows, classes)
        sizes = np.bincount(parts[parts >= 0], weights[parts >= 0], len(one.homes))
        sizes = sizes.astype(weights.dtype)
        labels = one.homes[one.parts]
        totals = np.bincount(one.homes, sizes)[: labels.max() + 1]
        if totals.min() >= least or len(totals) == 1:
            gaps = _without_small_sides(one.gaps, sizes, one.homes, max(least, _ANY_WEIGHT))
            return replace(one, homes=by_size(one.homes, sizes), sizes=sizes, gaps=gaps), parts
        stands_for = (totals / np.bincount(labels))[labels]
        labels = enlarged(
            labels, assigner.points, stands_for, least - 1e-6, wanted[0] if wanted else 1
        )
    cause = f"these rows do not divide into so many clusters of at least {least:,.0f}"
    raise InputError(cause, "ask for smaller ones", "fewer")


def _nested(
    candidate: Candidate,
    support: float,
    at: int,
    assigner: Assigner,
    labels: np.ndarray,
    least_share: float,
    rare: int,
) -> Clustering:
    """The rare groups come last, and lie apart at every level."""
    nesting = nest(labels, assigner, least_share, former_clusters(candidate))
    usual = len(nesting.gaps) + 1
    gaps = np.append(nesting.gaps, np.full(rare, usual))
    return Clustering(
        method=candidate.method,
        params={"representation": candidate.view} | candidate.setting,
        support=support,
        assigner=at,
        parts=nesting.parts.astype(np.int16),
        rare_parts=usual + np.arange(rare),
        homes=cut(gaps, nesting.height),
        sizes=np.zeros(usual + rare, int),
        gaps=gaps,
        heights=nesting.heights,
    )


def _respect_classes(
    parts: np.ndarray, one: Clustering, searched: np.ndarray, classes: np.ndarray
) -> None:
    """Labelled rows are never noise, and those that were not searched join their class too."""
    known = classes[searched] >= 0
    if one.method == "labels":
        of_class = np.full(classes.max() + 2, -1)
        of_class[classes[searched[known]]] = one.parts[known]
        wanted, homes = of_class[classes], np.append(one.homes, -1)
        astray = (wanted >= 0) & (homes[parts] != homes[wanted])
        parts[astray] = wanted[astray]
    parts[searched[known]] = one.parts[known]


def _without_small_sides(
    gaps: np.ndarray, sizes: np.ndarray, homes: np.ndarray, least: float
) -> np.ndarray:
    """From the widest, each gap within a cluster is closed if it would cut off too few rows."""
    gaps, before = gaps.copy(), np.append(0, sizes.cumsum())
    edges = np.flatnonzero(np.diff(homes, prepend=-1, append=-1)).tolist()
    for place in np.argsort(-gaps, kind="stable") + 1:
        if place not in edges:
            if np.abs(before[edges] - before[place]).min() < least:
                gaps[place - 1] = 0
            else:
                edges.append(place)
    return gaps
