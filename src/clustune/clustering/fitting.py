"""From a table to its best clustering: search a sample, pick, place every row, and describe."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from clustune.clustering.choosing import choose, with_many_groups
from clustune.clustering.clusters import Clustering
from clustune.clustering.explaining import explain, rows_to_show, search_notes
from clustune.clustering.model import Model
from clustune.clustering.placing import place_rows
from clustune.clustering.request import Request, check_classes, check_variety
from clustune.clustering.sampling import draw_sample
from clustune.core.dataset import Dataset, class_codes
from clustune.data.columns.table import Table
from clustune.data.sources.meanings import embedding_on
from clustune.errors import Note
from clustune.picking.features import features
from clustune.picking.guidance import Guide
from clustune.picking.many_groups import many_groups
from clustune.picking.picker import Picker, load_picker
from clustune.picking.pool import Pool, Progress, make_pool, silent
from clustune.picking.structure import has_groups


@dataclass(frozen=True)
class Fit:
    model: Model
    clusterings: list[Clustering]  # the pick, then its alternatives
    has_structure: bool  # whether the rows fall into groups, rather than being one cloud
    pool: Pool
    sample: np.ndarray  # the rows searched
    shown: np.ndarray  # those, and some of each cluster that has none among them
    guide: Guide
    notes: list[Note]

    def rows_to_label(self, count: int) -> np.ndarray:
        with threadpool_limits(1):
            return self.sample[self.guide.ask(count)]


def find_clustering(
    table: Table, request: Request, progress: Progress = silent, picker: Picker | None = None
) -> Fit:
    random = np.random.default_rng(request.seed)
    classes = _known_classes(table)
    least_share = request.least_rows(len(table)) / max(len(table), 1)

    # Encode the table, and choose the rows to search.
    embedding = embedding_on(request.threads, lambda done: progress("embedding texts", done))
    with embedding, threadpool_limits({"blas": 1, "openmp": request.threads}):
        sample = draw_sample(table, classes, request, random)
    X, layout = sample.encoded.X[sample.rows], sample.encoded.layout
    wanted = request.wanted_beside(len(sample.rare))
    check_variety(X, wanted)

    # Search and pick, on one thread each, so that no answer depends on the number of cores.
    progress("searching", 0.05)
    with threadpool_limits(1):
        pool = make_pool(X, layout, wanted, request.seed, request.threads, progress)
        guide = Guide.of(pool, (picker or load_picker())(features(pool)), classes[sample.rows])
        chosen = choose(pool, guide, wanted, least_share)
        grouped = has_groups(pool, layout, [candidate for candidate, _ in chosen], random)
        if len(sample.rare) and not grouped and not wanted and classes.max() < 0:
            chosen = choose(pool, guide, (1, 1)) + chosen[:-1]  # one cloud beside the rare groups

    # Look among more rows for groups that are too many for the sample.
    with threadpool_limits({"blas": 1, "openmp": request.threads}):
        many = many_groups(sample.encoded.X, layout, sample.ordinary, wanted)
        if many and many.usual_share >= least_share:
            pool, chosen = with_many_groups(many, X, pool, guide, chosen)
    candidates = [candidate for candidate, _ in chosen]
    has_structure = grouped or bool(many) or len(sample.rare) > 0

    # Place every row.
    progress("placing rows", 0.85)
    model, labels = place_rows(table, sample, pool, candidates, classes, request)

    # Explain.
    shown = rows_to_show(sample, labels[0])
    clusterings = explain(table, sample, pool, model, chosen, labels, shown)
    if not has_structure:
        clusterings = [one.without_stability() for one in clusterings]
    notes = sample.notes + search_notes(table, sample, pool, candidates[0], classes)
    return Fit(
        model, clusterings, has_structure, pool.lightened(), sample.rows, shown, guide, notes
    )


def _known_classes(table: Table) -> np.ndarray:
    """Numbered, with -1 for unknown. With every class given there would be nothing to find."""
    codes = class_codes(Dataset(None, table.classes))
    if codes is None or codes.min() >= 0:
        return np.full(len(table), -1)
    check_classes(codes)
    return codes
