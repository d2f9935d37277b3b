"""Build the model of the chosen clusterings, and give every row its cluster in each."""

import numpy as np

from clustune.clustering.model import Model
from clustune.clustering.request import Request
from clustune.clustering.sampling import Sample
from clustune.clustering.sizes import enlarged
from clustune.data.columns.table import Table
from clustune.errors import InputError
from clustune.picking.assigner import Assigner
from clustune.picking.pool import Candidate, Pool

_MOST_ROUNDS = 30


def place_rows(
    table: Table,
    sample: Sample,
    pool: Pool,
    chosen: list[Candidate],
    classes: np.ndarray,
    request: Request,
) -> tuple[Model, np.ndarray]:
    assigners, places = _assigners(pool, chosen)
    model = Model(
        sample.coding,
        assigners,
        places,
        sample.rare,
        [[] for _ in chosen],
        request.noise,
        table.id_column,
        list(table.inputs),
    )
    least, fewest = request.least_rows(len(table)), request.wanted_beside(len(sample.rare))
    found = np.empty((len(chosen), len(table)), np.int64)
    unsettled = list(range(len(chosen)))
    for _ in range(_MOST_ROUNDS):
        for which in unsettled:
            count = model.exemplar_labels(which).max() + 1
            model.rare_labels[which] = list(range(count, count + len(sample.rare)))
        found[unsettled] = model.assign(sample.encoded, unsettled, request.threads)
        for which in unsettled:
            if not chosen[which].assigner:
                own = model.exemplar_labels(which)
                _respect_classes(found[which], own, chosen[which].method, sample.rows, classes)
        unsettled = [w for w in unsettled if _enlarge(model, w, found[w], least, fewest)]
        if not unsettled:
            _number_by_size(model, found)
            return model, found
    cause = f"these rows do not divide into so many clusters of at least {least:,}"
    raise InputError(cause, "ask for smaller ones", "fewer")


def _enlarge(
    model: Model, which: int, labels: np.ndarray, least: int, wanted: tuple[int, int] | None
) -> bool:
    """A cluster may be large enough in the sample and not among all rows. False if none is so."""
    own = model.exemplar_labels(which)
    sizes = np.bincount(labels[labels >= 0], minlength=own.max() + 1)[: own.max() + 1]
    if sizes.min() >= least or len(sizes) == 1:
        return False
    points, weights = model.assigners[model.places[which][0]].points, sizes / np.bincount(own)
    own[:] = enlarged(own, points, weights[own], least - 1e-6, wanted[0] if wanted else 1)
    return True


def _respect_classes(
    labels: np.ndarray, own: np.ndarray, method: str, searched: np.ndarray, classes: np.ndarray
) -> None:
    """Labelled rows are never noise, and those that were not searched join their class too."""
    known = classes[searched] >= 0
    if method == "labels":
        homes = np.full(classes.max() + 2, -1)
        homes[classes[searched[known]]] = own[known]
        np.copyto(labels, homes[classes], where=homes[classes] >= 0)
    labels[searched[known]] = own[known]


def _assigners(pool: Pool, chosen: list[Candidate]) -> tuple[list[Assigner], list[list[int]]]:
    """One for each view, since finding the neighbours is the cost."""
    views, assigners = [candidate.view for candidate in chosen], []
    for name in (distinct := list(dict.fromkeys(views))):
        labels = np.array([candidate.labels for candidate in chosen if candidate.view == name])
        usual = Assigner(pool.views[name].operations, pool.views[name].points, labels)
        assigners.append(chosen[views.index(name)].assigner or usual)
    return assigners, [[distinct.index(v), views[:at].count(v)] for at, v in enumerate(views)]


def _number_by_size(model: Model, found: np.ndarray) -> None:
    for (at, number), rare, labels in zip(model.places, model.rare_labels, found, strict=True):
        stored = model.assigners[at].labels[number]
        sizes = np.bincount(labels[labels >= 0], minlength=stored.max() + 1 + len(rare))
        numbers = np.append(np.argsort(-sizes, kind="stable").argsort(), -1)
        stored[:] = numbers[stored]
        labels[:] = numbers[labels]
        rare[:] = numbers[rare].tolist()
