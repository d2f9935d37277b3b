"""Say what the clusters are, and what was done to find them."""

import numpy as np
import pandas as pd

from clustune.clustering.clusters import Cluster, Clustering
from clustune.clustering.model import Model
from clustune.core.dataset import sample_rows
from clustune.core.matrix import is_sparse
from clustune.data.columns.kind import Quantity
from clustune.data.columns.table import Table
from clustune.data.columns.traits import Contrast, Trait
from clustune.errors import Note, Remark
from clustune.picking.agreement import agreements
from clustune.picking.choice import stabilities
from clustune.picking.pool import MOST_ROWS, Candidate, Pool
from clustune.picking.views import skewed

_TYPICAL_ROWS = 3
_MOST_TRAITS = 5  # or twice as many, if all are single words
_DESCRIBED_VALUES = 5_000_000  # A larger table's traits come from a sample.
_VALUES_IN_A_TEXT = 30


def search_notes(table: Table, pool: Pool, sample: np.ndarray, view: str) -> list[Note]:
    notes: list[Note] = []
    used = any(name == "unskew" for name, _ in pool.views[view].operations)
    said = f"{'put' if used else 'also tried'} the skewed {{}} on a log scale"
    for column in table.columns if "unskewed" in pool.views else []:
        if isinstance(column.kind, Quantity) and not is_sparse(column.values):
            numbers = pd.DataFrame(column.values[sample], columns=column.kind.headings)
            if (long := skewed(numbers.fillna(numbers.median()).to_numpy())).any():
                notes.append(Remark(said, list(numbers.columns[long])))
    if len(sample) < len(table):
        notes.append(
            f"searched {len(sample):,} random rows, and placed the others by their nearest"
        )
    return notes


def explain(
    table: Table,
    pool: Pool,
    sample: np.ndarray,
    model: Model,
    chosen: list[tuple[Candidate, float]],
    found: np.ndarray,
) -> list[Clustering]:
    width = sum(len(column.kind.names) for column in table.columns) + _VALUES_IN_A_TEXT
    rows = sample_rows(len(table), max(_DESCRIBED_VALUES // width, MOST_ROWS), 0)
    counted = pool.kind == "counts"
    offered = (column.kind.contrast(column.values[rows], counted) for column in table.columns)
    contrasts, clusterings = list(filter(None, offered)), []
    searched = np.array([model.assigners[at].labels[number] for at, number in model.places])
    likeness = agreements(searched[:1], searched)[0].tolist()
    for place, (candidate, support) in enumerate(chosen):
        labels, points = found[place], pool.views[candidate.view].points
        stability = stabilities(pool, searched[place]).tolist()
        clusters = [
            Cluster(
                int((labels == label).sum()),
                stability[label],
                _traits(contrasts, labels[rows] == label),
                sample[_typical(points, searched[place] == label)].tolist(),
                None if table.classes is None else _commonest(table.classes[labels == label]),
            )
            for label in range(labels.max() + 1)
        ]
        params = {"representation": candidate.view, "n_clusters": len(clusters)} | candidate.setting
        clusterings.append(
            Clustering(candidate.method, params, labels, clusters, support, likeness[place])
        )
    return clusterings


def _traits(contrasts: list[Contrast], inside: np.ndarray) -> list[Trait]:
    """Those of the rows marked `inside`, against all others; the strongest first."""
    if inside.all() or not inside.any():
        return []
    weights, found = np.where(inside, 1 / inside.sum(), -1 / (~inside).sum()), []
    for contrast in contrasts:
        effects = contrast.scores.T @ weights
        sizes = np.maximum(effects, -contrast.lack_counts * effects)
        best = np.argsort(-sizes, kind="stable")[: 2 * _MOST_TRAITS]
        strong = best[sizes[best] >= contrast.least_effect][: contrast.most_traits]
        found += [(sizes[place], contrast, place, effects[place]) for place in strong]
    found = sorted(found, key=lambda one: -one[0])[: 2 * _MOST_TRAITS]
    traits = [contrast.word(place, inside, effect) for _, contrast, place, effect in found]
    return traits if all(trait.marker for trait in traits) else traits[:_MOST_TRAITS]


def _typical(points: np.ndarray, inside: np.ndarray) -> np.ndarray:
    gaps = np.linalg.norm(points[inside] - np.median(points[inside], axis=0), axis=1)
    return np.flatnonzero(inside)[gaps.argsort(kind="stable")[:_TYPICAL_ROWS]]


def _commonest(classes: np.ndarray) -> str | None:
    names, counts = np.unique(classes[classes != ""], return_counts=True)
    return str(names[counts.argmax()]) if len(names) else None
