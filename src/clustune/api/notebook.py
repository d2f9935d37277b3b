"""A whole study on arrays in memory, without Snakemake or files."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from clustune.algorithms import DEFAULT_METHODS, PAPER
from clustune.analysis.curves import Axes
from clustune.api.callers import InMemory
from clustune.api.evaluation import Advice, Evaluation
from clustune.api.inputs import as_classes, as_dataset, as_settings, row_names, with_gaps_filled
from clustune.clustering.picked import pick_clusters
from clustune.clustering.request import Request
from clustune.config.code import check_code
from clustune.config.loading import validate
from clustune.config.study import Study
from clustune.core.dataset import Dataset, Routine, row_numbers, sizes_of
from clustune.core.findings import Picked
from clustune.core.matrix import is_sparse
from clustune.core.thread_limits import thread_limits
from clustune.data.formats.objects import as_sheet
from clustune.data.matrices.classes import with_usable_classes
from clustune.data.options import Options
from clustune.errors import InputError
from clustune.experiment.analyses import Analyses, timed_table
from clustune.experiment.assessment import assess
from clustune.experiment.defaults import suited_to
from clustune.experiment.design import Design, Outline
from clustune.experiment.experiment import Experiment
from clustune.experiment.layout import figure_layouts
from clustune.experiment.portfolio import portfolio_of
from clustune.experiment.results import Results
from clustune.search.worker import Limits
from clustune.steps.preprocess import preprocess
from clustune.storage.shared import Shared
from clustune.storage.tables import combine, table


def evaluate(
    X: Any,
    y: Any = None,
    methods: Sequence[Any] | None = None,
    *,
    name: str = "data",
    partial_labels: bool = False,
    **settings: Any,
) -> Evaluation:
    """Search each method on `X` and score it against `y`, as `clustune evaluate` does a file.

    `X` is an array, a sparse matrix, a DataFrame of numbers or an AnnData. A gap takes its
    column's median.
    `methods` and `settings` (`metric`, `random`, `bayes`, `portfolio`, `preprocess`, `selection`,
    `limits`, `seed`, `engine`) are written as in a study, but that a method may also be an
    estimator, its class or a function. Without `y` the default metric is silhouette, and the
    clusters are those of `TunedClustering`.
    `partial_labels` lets `y` hold None or NaN for the rows of unknown class.

    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> result = evaluate(X, y, ["hac"], random={"trials": 20}, bayes={"seeds": 0})
    >>> result.verdict.method, len(result.trials), len(result.clusters)
    ('hac', 20, 178)
    """
    unfilled = as_dataset(X)
    data = with_gaps_filled(unfilled)
    matrix = data.X
    if y is not None:
        data = replace(data, y=as_classes(y, matrix.shape[0], partial_labels))
    data = with_usable_classes(data, str(getattr(y, "name", None) or "y"), InMemory())
    given = {"name": "notebook", "metric": "silhouette" if y is None else "ari"} | settings
    given |= {
        "datasets": [{"name": name, "path": ".", "label": None if y is None else "y"}],
        "methods": (PAPER if y is None else DEFAULT_METHODS) if methods is None else methods,
        "keep_partitions": True,
    }
    study = validate(suited_to(matrix, as_settings(given)), Path.cwd(), Study)
    if study.baseline:
        raise InputError("a baseline is for the workflow; write a study and `clustune run` it")
    check_code(study, [entry.method() for entry in study.methods])
    distances = any(entry.method().takes_distances for entry in study.methods)
    if distances and matrix is not unfilled.X:
        raise InputError("X has gaps, and a median is no distance; fill them in")
    if distances and is_sparse(matrix) and study.preprocess:
        raise InputError("preprocessing would take absent distances for 0; pass preprocess=[]")
    # One thread as in the workflow, whose results these then equal. Steps wait in the folder.
    with thread_limits(1), TemporaryDirectory(prefix="clustune-") as folder:
        data = preprocess(data, study.preprocess, study.seed)
        for note in data.notes:
            if not isinstance(note, Routine):
                warnings.warn(note, stacklevel=2)
        picked = None
        if y is None:
            request = Request(seed=study.seed)
            picked = pick_clusters(as_sheet(X)[0], Options(), row_numbers(data), request)
        results = _run(study, data, Shared(Path(folder)), picked)
    for alarm in results.alarms():
        warnings.warn(alarm, stacklevel=2)
    lines = [*results.alarms(), *results.advice(name), *results.notes(), *results.checks()]
    advice = Advice("\n".join([*lines, *results.rankings()[1:]]))
    if verdict := results.verdicts.get(name):
        advice.method, advice.params = verdict.leader.method, verdict.leader.pick.params
    clusters = results.clusters
    index = row_names(X, matrix.shape[0])
    return Evaluation(
        results.trials,
        results.curves,
        results.cost_curves,
        results.importance,
        results.selection,
        results.other_curves,
        advice,
        clusters.cluster.set_axis(index[clusters.row.to_numpy(int) - 1]),
        figure_layouts(study, every_method=True)["figure2"],
    )


def _run(study: Study, data: Dataset, shared: Shared, picked: Picked | None) -> Results:
    dataset, bayes, limits = study.datasets[0], study.bayes, None
    # Limits take a process for the trials. Unless asked for, a plugin's effects stay in this one.
    if "limits" in study.model_fields_set:
        available = psutil.virtual_memory().available // 10**6
        limits = Limits(study.limits.seconds, study.limits.memory_mb or available)
    methods, sizes, rows, assessments = study.methods_for(dataset), sizes_of(data), [], []
    for method in methods:
        method.resolve(sizes)  # An empty range is refused before any work.
    for method in methods:
        design = Design.of(study, method)
        with Experiment(dataset.name, data, design, limits, shared=shared) as experiment:
            tried = experiment.random(study.random.trials)
            tried += experiment.portfolio(portfolio_of(method)[: study.portfolio.tries])
            seeds = study.bayes_seeds(dataset.name)
            tried += experiment.bayes(seeds, bayes.initial, bayes.steps, study.bayes_model)
            assessments.append(
                assess(experiment, tried, study.max_t, study.selection, True, picked)
            )
            rows += tried
    trials, axes = timed_table(rows), Axes(study.max_t, bayes.initial, bayes.steps, study.bands)
    analyses, metric = Analyses(trials, methods, sizes), study.tuned_metric
    return Results(
        Outline.of(study),
        [found for found in assessments if found],
        combine("trials", [trials]),
        analyses.curves(metric, axes),
        analyses.cost_curves(metric, study.max_t, study.bands),
        analyses.importance(study.importance, study.seed)[0],
        table("agreement", []),
        {other.slug: analyses.other_curves(metric, other, axes) for other in study.other_metrics},
        {dataset.name: {"notes": list(data.notes)}},
        {dataset.name: picked} if picked else {},
    )
