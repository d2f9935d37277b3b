"""From a table to its best clustering: search a sample, pick, place every row, and describe."""

from dataclasses import dataclass, replace

import numpy as np

from clustune.clustering.aiming import aim_at, outcome_notes, outcome_sums, segment_scores
from clustune.clustering.choosing import choose, with_many_groups
from clustune.clustering.clusters import Grouping
from clustune.clustering.model import Model, Search
from clustune.clustering.notes import close_call, search_notes
from clustune.clustering.placing import place_rows
from clustune.clustering.request import Request, check_classes, check_variety
from clustune.clustering.result import Result
from clustune.clustering.row_order import shuffled
from clustune.clustering.rows import Rows
from clustune.clustering.sampling import Sample, draw_sample
from clustune.clustering.shifts import outline
from clustune.core.dataset import Dataset, class_codes
from clustune.core.thread_limits import thread_limits
from clustune.data.columns.table import Table
from clustune.data.sheet import Sheet
from clustune.data.sources.meanings import embedding_on
from clustune.errors import Caller, worded
from clustune.picking.features import features
from clustune.picking.guidance import Guide
from clustune.picking.many_groups import many_groups
from clustune.picking.picker import Picker, load_picker
from clustune.picking.pool import Pool, Progress, make_pool, silent
from clustune.picking.resampling import Rerun
from clustune.picking.stability import Resamples
from clustune.picking.structure import has_groups

_SHOWN_OF_EACH = (3, 20)  # rows of each cluster: as many as make
_MOST_ADDED = 2000  # so many in all, within those


@dataclass(frozen=True)
class Fit:
    result: Result
    pool: Pool
    sample: np.ndarray  # the rows searched
    guide: Guide

    def rows_to_label(self, count: int) -> np.ndarray:
        with thread_limits(1):
            return self.sample[self.guide.ask(count)]


def find_clustering(
    table: Table,
    written: Sheet,
    request: Request,
    caller: Caller,
    progress: Progress = silent,
    picker: Picker | None = None,
) -> Fit:
    """`written` is the table as pandas holds it. The notes are worded for the `caller`."""
    random = np.random.default_rng(request.seed)
    order = shuffled(table, random)
    classes = _known_classes(table, order)
    total = table.row_weights.sum()
    least_share = request.least_rows(total) / (total or 1)

    # Encode the table, and choose the rows to search.
    embedding = embedding_on(request.threads, lambda done: progress("embedding texts", done))
    with embedding, thread_limits({"blas": 1, "openmp": request.threads}):
        sample = draw_sample(table, order, classes, request)
    X, layout = sample.encoded.X[sample.rows], sample.encoded.layout
    wanted = request.wanted_beside(len(sample.rare))
    check_variety(X, wanted)

    # Search and pick, on one thread each, so that no answer depends on the number of cores.
    progress("searching", 0.05)
    with thread_limits(1):
        aim = aim_at(table, sample, order, request)
        view = aim.view_of(X) if aim else None
        pool = make_pool(X, layout, wanted, request.seed, request.threads, progress, view)
        scores = segment_scores(pool) if aim else (picker or load_picker())(features(pool))
        guide = Guide.of(pool, scores, classes[sample.rows])
        chosen = choose(pool, guide, wanted, least_share, join_weak=not aim)
        grouped = bool(aim) or has_groups(pool, layout, [one for one, _ in chosen], random)
        if len(sample.rare) and not grouped and not wanted and classes.max() < 0:
            chosen = choose(pool, guide, (1, 1)) + chosen[:-1]  # one cloud beside the rare groups

    # Look among more rows for groups that are too many for the sample.
    with thread_limits({"blas": 1, "openmp": request.threads}):
        everything = sample.encoded.X, layout, sample.ordinary
        many = None if aim else many_groups(*everything, wanted, request.threads)
        if many and many.usual_share >= least_share:
            pool, chosen = with_many_groups(many, X, pool, guide, chosen)

    # Nest each clustering among coarser and finer ones, and place every row.
    progress("placing rows", 0.85)
    model, parts = place_rows(table, sample, pool, guide, chosen, classes, request)

    # Keep what it takes to explain the clusters, which is done when someone asks.
    notes = outcome_notes(table, aim, order) + sample.notes
    notes += close_call(model) if grouped and not aim else []
    notes += search_notes(table, sample, pool, chosen[0][0], classes)
    search = Search(
        rows=len(table),
        kind=pool.kind,
        tries=len(pool.candidates),
        has_structure=grouped or bool(many) or len(sample.rare) > 0,
        guided=bool(classes.max() >= 0),
        notes=worded(notes, caller),
        weight=None if table.weights is None else total.item(),
    )
    if table.outcome:
        model = replace(model, outcome=outcome_sums(table, aim, model, parts))
    usual = outline(sample.coding, table, order[~sample.encoded.empty[order]], sample.ordinary)
    model = replace(model, search=search, usual=usual)
    shown = _rows_to_show(sample, order, model.current.labels(parts[0]))
    resamples = _resamples(model, parts, shown, sample, pool, guide)
    rows = Rows(model, table, written, parts, shown, resamples, request.threads, sample.encoded)
    return Fit(Result(model, rows), pool, sample.rows, guide)


def _rows_to_show(sample: Sample, order: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Those that were searched, and more of each cluster that has few among them."""
    count = labels.max() + 1
    seen = np.bincount(labels[sample.rows] + 1, minlength=count + 1)[1:]
    lacking = np.clip(_MOST_ADDED // count, *_SHOWN_OF_EACH) - seen
    others = labels.copy()
    others[sample.rows] = -1
    others = others[order]
    more = [order[others == one][: lacking[one]] for one in np.flatnonzero(lacking > 0)]
    return np.concatenate([sample.rows, *more])


def _resamples(
    model: Model, parts: np.ndarray, shown: np.ndarray, sample: Sample, pool: Pool, guide: Guide
) -> Resamples:
    """They aim at the pick, its other levels, and its alternatives."""
    levels = [one for one in model.clustering.levels(model.current) if one is not model.current]
    aims: list[Grouping] = [model.current, *levels, *map(model.as_found, range(1, len(parts)))]
    targets = np.array([aim.labels(parts[aim.which, shown]) + 1 for aim in aims], np.int16)
    origins = ["asked"] * len(aims)
    if model.clustering.method == "many-groups":
        origins[0] = "many-groups"
    elif not (model.request.wanted or model.request.min_size):
        origins[0] = "picked"
    rerun = Rerun(
        pool,
        guide.scores,
        sample.encoded.X,
        sample.encoded.layout,
        sample.ordinary,
        shown,
        len(sample.rare) > 0,
        model.request.seed,
        model.request.threads,
    )
    return Resamples(targets, origins, rerun)


def _known_classes(table: Table, order: np.ndarray) -> np.ndarray:
    """Numbered as they come in that order, with -1 for unknown."""
    codes = np.full(len(table), -1)
    if table.classes is not None:
        codes[order] = class_codes(Dataset(None, table.classes[order]))
        check_classes(codes)
    return codes
