"""Say what the clusters are, and what was done to find them."""

import numpy as np
import pandas as pd

from clustune.clustering.clusters import Cluster, Clustering
from clustune.clustering.model import Model
from clustune.clustering.sampling import Sample
from clustune.core.dataset import sample_rows
from clustune.core.matrix import is_sparse
from clustune.data.columns.kind import Quantity
from clustune.data.columns.table import Table
from clustune.data.columns.traits import Contrast, Trait
from clustune.errors import Note, Remark
from clustune.picking.agreement import agreements
from clustune.picking.choice import stabilities
from clustune.picking.pool import MOST_ROWS, Candidate, Pool
from clustune.picking.views import apply, skewed

_TYPICAL_ROWS = 3
_SHOWN_OF_RARE = 20
_MOST_TRAITS = 5  # or twice as many, if all are single words
_DESCRIBED_VALUES = 5_000_000  # A larger table's traits come from a sample.
_VALUES_IN_A_TEXT = 30


def search_notes(
    table: Table, sample: Sample, pool: Pool, pick: Candidate, classes: np.ndarray
) -> list[Note]:
    notes: list[Note] = []
    if table.classes is not None and classes.max() < 0 and (table.classes != "").all():
        notes.append(
            "every row has a label, so the labels describe the clusters and do not guide them"
        )
    if (classes >= 0).sum() > 1 and pick.method != "labels":
        notes.append("the labels guided the pick, but its clusters may split or join their classes")
    used = any(name == "unskew" for name, _ in pool.views[pick.view].operations)
    said = f"{'put' if used else 'also tried'} the skewed {{}} on a log scale"
    for column in table.columns if "unskewed" in pool.views else []:
        if isinstance(kind := column.kind, Quantity) and not (
            kind.one_scale or is_sparse(column.values)
        ):
            numbers = pd.DataFrame(column.values[sample.rows], columns=kind.headings)
            if (long := skewed(numbers.fillna(numbers.median()).to_numpy())).any():
                notes.append(Remark(said, list(numbers.columns[long])))
    if len(sample.rows) < len(sample.ordinary):
        notes.append(
            f"searched {len(sample.rows):,} random rows, and placed the others by their nearest"
        )
    return notes


def rows_to_show(sample: Sample, labels: np.ndarray) -> np.ndarray:
    unseen = np.setdiff1d(labels[labels >= 0], labels[sample.rows])
    more = [np.flatnonzero(labels == label)[:_SHOWN_OF_RARE] for label in unseen]
    return np.concatenate([sample.rows, *more])


def explain(
    table: Table,
    sample: Sample,
    pool: Pool,
    model: Model,
    chosen: list[tuple[Candidate, float]],
    found: np.ndarray,
    shown: np.ndarray,
) -> list[Clustering]:
    width = sum(len(column.kind.names) for column in table.columns) + _VALUES_IN_A_TEXT
    rows = sample_rows(len(table), max(_DESCRIBED_VALUES // width, MOST_ROWS), 0)
    rows = np.union1d(rows, shown)
    counted = pool.kind == "counts"
    offered = (column.kind.contrast(column.values[rows], counted) for column in table.columns)
    contrasts, clusterings = list(filter(None, offered)), []
    likeness = agreements(found[:1, rows] + 1, found[:, rows] + 1)[0].tolist()
    for place, (candidate, support) in enumerate(chosen):
        labels = found[place]
        points = apply(pool.views[candidate.view].operations, sample.encoded.X[shown])
        stability = np.ones(labels.max() + 1)  # Rare groups lie apart, and so do many groups.
        if not candidate.assigner:
            present, compact = np.unique(model.exemplar_labels(place), return_inverse=True)
            stability = np.pad(stability, (0, len(present)))
            stability[present] = stabilities(pool, compact)
        clusters = [
            Cluster(
                int((labels == label).sum()),
                float(stability[label]),
                _traits(contrasts, labels[rows] == label),
                shown[_typical(points, labels[shown] == label)].tolist(),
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
