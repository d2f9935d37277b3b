"""From a table to its best clustering: search a sample, pick, place every row, and describe."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from clustune.clustering.choosing import choose
from clustune.clustering.clusters import Clustering
from clustune.clustering.explaining import explain, search_notes
from clustune.clustering.model import Model
from clustune.clustering.request import Request, check_classes, check_variety
from clustune.core.dataset import Dataset, class_codes
from clustune.data.columns.table import Table
from clustune.data.matrices.coding import learn_coding
from clustune.errors import Note
from clustune.picking.assigner import Assigner
from clustune.picking.features import features
from clustune.picking.guidance import Guide
from clustune.picking.picker import Picker, load_picker
from clustune.picking.pool import MOST_ROWS, Candidate, Pool, Progress, make_pool, silent
from clustune.picking.structure import has_groups

_MOST_LABELLED = 1000  # that are added to the sample


@dataclass(frozen=True)
class Fit:
    model: Model
    clusterings: list[Clustering]  # the pick, then its alternatives
    has_structure: bool  # whether the rows fall into groups, rather than being one cloud
    pool: Pool
    sample: np.ndarray  # the rows searched
    guide: Guide
    notes: list[Note]

    def rows_to_label(self, count: int) -> np.ndarray:
        with threadpool_limits(1):
            return self.sample[self.guide.ask(count)]


def find_clustering(
    table: Table, request: Request, progress: Progress = silent, picker: Picker | None = None
) -> Fit:
    notes, random = list(table.notes), np.random.default_rng(request.seed)
    codes = _known_classes(table)
    sample = _sample(codes, random)

    # Encode.
    coding = learn_coding(table, sample, request.encoder, notes)
    encoded = coding.encode(table)
    check_variety(encoded.X[sample], request.wanted)

    # Search and pick, on one thread each, so that no answer depends on the number of cores.
    progress("searching", 0.05)
    with threadpool_limits(1):
        settings = request.wanted, request.seed, request.threads, progress
        pool = make_pool(encoded.X[sample], encoded.sources, encoded.kind, *settings)
        guide = Guide.of(pool, (picker or load_picker())(features(pool)), codes[sample])
        chosen = choose(pool, guide, request.wanted)
        candidates = [candidate for candidate, _ in chosen]
        has_structure = has_groups(pool, encoded.sources, candidates, random)

    # Place every row.
    progress("placing rows", 0.85)
    assigners, places = _assigners(pool, candidates)
    model = Model(coding, assigners, places, request.noise, table.id_column, list(table.inputs))
    labels = model.assign(encoded.X, list(range(len(chosen))), request.threads)
    known = codes[sample] >= 0  # These are never noise.
    labels[:, sample[known]] = [candidate.labels[known] for candidate in candidates]
    _number_by_size(model, labels)

    # Explain.
    if known.sum() > 1 and candidates[0].method != "labels":
        notes.append("the labels guided the pick, but its clusters may split or join their classes")
    notes += search_notes(table, pool, sample, candidates[0].view)
    clusterings = explain(table, pool, sample, model, chosen, labels)
    if not has_structure:
        clusterings = [one.without_stability() for one in clusterings]
    return Fit(model, clusterings, has_structure, pool.lightened(), sample, guide, notes)


def _known_classes(table: Table) -> np.ndarray:
    """Numbered, with -1 for unknown."""
    codes = class_codes(Dataset(None, table.classes))
    codes = np.full(len(table), -1) if codes is None else codes
    check_classes(codes)
    return codes


def _sample(codes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """In random order. Labelling rows of it changes nothing, and other labelled rows join it."""
    sample, rest = np.split(random.permutation(len(codes)), [MOST_ROWS])
    room = max(_MOST_LABELLED - (codes[sample] >= 0).sum(), 0)
    return np.concatenate([sample, rest[codes[rest] >= 0][:room]])


def _assigners(pool: Pool, chosen: list[Candidate]) -> tuple[list[Assigner], list[list[int]]]:
    """One for each view, since finding the neighbours is the cost."""
    views, assigners = [candidate.view for candidate in chosen], []
    for name in (distinct := list(dict.fromkeys(views))):
        labels = np.array([candidate.labels for candidate in chosen if candidate.view == name])
        assigners.append(Assigner(pool.views[name].operations, pool.views[name].points, labels))
    return assigners, [[distinct.index(v), views[:at].count(v)] for at, v in enumerate(views)]


def _number_by_size(model: Model, found: np.ndarray) -> None:
    for (at, number), labels in zip(model.places, found, strict=True):
        stored = model.assigners[at].labels[number]
        sizes = np.bincount(labels[labels >= 0], minlength=stored.max() + 1)
        numbers = np.append(np.argsort(-sizes, kind="stable").argsort(), -1)
        stored[:], labels[:] = numbers[stored], numbers[labels]
