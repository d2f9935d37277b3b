"""Build the model of the chosen clusterings, and give every row its cluster in each."""

import numpy as np

from clustune.clustering.model import Model
from clustune.clustering.request import Request
from clustune.clustering.sampling import Sample
from clustune.data.columns.table import Table
from clustune.picking.assigner import Assigner
from clustune.picking.pool import Candidate, Pool


def place_rows(
    table: Table,
    sample: Sample,
    pool: Pool,
    chosen: list[Candidate],
    classes: np.ndarray,
    request: Request,
) -> tuple[Model, np.ndarray]:
    assigners, places = _assigners(pool, chosen)
    rare_labels = [list(range(one.count, one.count + len(sample.rare))) for one in chosen]
    model = Model(
        sample.coding,
        assigners,
        places,
        sample.rare,
        rare_labels,
        request.noise,
        table.id_column,
        list(table.inputs),
    )
    found = model.assign(sample.encoded, list(range(len(chosen))), request.threads)
    for candidate, labels in zip(chosen, found, strict=True):
        _respect_classes(labels, candidate, sample.rows, classes)
    _number_by_size(model, found)
    return model, found


def _respect_classes(
    labels: np.ndarray, candidate: Candidate, searched: np.ndarray, classes: np.ndarray
) -> None:
    """Labelled rows are never noise, and those that were not searched join their class too."""
    known = classes[searched] >= 0
    if candidate.method == "labels":
        homes = np.full(classes.max() + 2, -1)
        homes[classes[searched[known]]] = candidate.labels[known]
        np.copyto(labels, homes[classes], where=homes[classes] >= 0)
    labels[searched[known]] = candidate.labels[known]


def _assigners(pool: Pool, chosen: list[Candidate]) -> tuple[list[Assigner], list[list[int]]]:
    """One for each view, since finding the neighbours is the cost."""
    views, assigners = [candidate.view for candidate in chosen], []
    for name in (distinct := list(dict.fromkeys(views))):
        labels = np.array([candidate.labels for candidate in chosen if candidate.view == name])
        assigners.append(Assigner(pool.views[name].operations, pool.views[name].points, labels))
    return assigners, [[distinct.index(v), views[:at].count(v)] for at, v in enumerate(views)]


def _number_by_size(model: Model, found: np.ndarray) -> None:
    for (at, number), rare, labels in zip(model.places, model.rare_labels, found, strict=True):
        stored = model.assigners[at].labels[number]
        sizes = np.bincount(labels[labels >= 0], minlength=stored.max() + 1 + len(rare))
        numbers = np.append(np.argsort(-sizes, kind="stable").argsort(), -1)
        stored[:] = numbers[stored]
        labels[:] = numbers[labels]
        rare[:] = numbers[rare].tolist()
