"""A whole study on arrays in memory, without Snakemake or files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from clustune.algorithms import as_matrix, make_engine
from clustune.analysis.curves import Axes, dataset_curves
from clustune.analysis.importance import dataset_importance
from clustune.checks import check_code
from clustune.config import Study
from clustune.data.preprocess import preprocess
from clustune.dataset import Dataset, facts, sizes_of
from clustune.digests import canonical
from clustune.errors import InputError
from clustune.layout import figure_layouts
from clustune.listed import run_listed
from clustune.portfolio import portfolio_of
from clustune.search.journal import Journal
from clustune.studyfile import validate
from clustune.sweep import Sweep
from clustune.tables import table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The tables that a study writes, as data frames."""

    trials: pd.DataFrame
    curves: pd.DataFrame
    importance: pd.DataFrame
    _layout: dict[str, Any] = field(compare=False)

    def plot(self) -> "Figure":
        """The curves of all methods, with 95% bands."""
        from clustune.report.figures import draw

        return draw(self._layout, [self.curves])


def evaluate(
    X: Any,
    y: Any = None,
    methods: Sequence[str | dict[str, Any]] | None = None,
    *,
    name: str = "data",
    **settings: Any,
) -> Evaluation:
    """Search each method on `X` and score it against `y`, as a study of one dataset would.

    `methods` and `settings` (`metric`, `random`, `bayes`, `portfolio`, `preprocess`, `seed`,
    `engine`) are written as in a study. Without `y` the default metric is silhouette.
    """
    data = Dataset(as_matrix(X), None if y is None else _as_classes(y, X))
    dataset = {"name": name, "path": ".", "label": None if y is None else "y"}
    defaults = {"name": "notebook", "metric": "silhouette" if y is None else "ari"}
    given = defaults | settings | {"datasets": [dataset], "methods": methods}
    study = validate(json.loads(canonical(given)), Path.cwd(), Study)  # numpy scalars made plain
    if study.baseline:
        raise InputError("a baseline is for the workflow; write a study and `clustune run` it")
    check_code(study)
    with threadpool_limits(1):  # As in the workflow, whose results these then equal.
        return _run(study, preprocess(data, study.preprocess, study.seed))


def _as_classes(y: Any, X: Any) -> np.ndarray:
    classes = np.ravel(y)
    if len(classes) != np.shape(X)[0]:
        raise InputError(f"X has {np.shape(X)[0]} rows but y has {len(classes)} labels")
    if (missing := pd.isna(classes)).any():
        raise InputError(f"y[{missing.argmax()}] is missing; leave such rows out")
    return classes.astype(str)


def _run(study: Study, data: Dataset) -> Evaluation:
    dataset, bayes, metric = study.datasets[0], study.bayes, study.metric.metric()
    methods, sizes, about, rows = study.methods_for(dataset), sizes_of(data), facts(data), []
    spaces = {method.name: method.resolve(sizes)[0] for method in methods}
    for method in methods:
        prepared = make_engine(method.algorithm, data.X, study.engine)
        sweep = Sweep(
            dataset.name, data, about, method, metric, study.seed, study.engine, prepared, Journal()
        )
        rows += sweep.random(study.random.trials)
        if listed := portfolio_of(method)[: study.portfolio.tries]:
            rows += run_listed(sweep, listed)
        for run in study.bayes_runs(dataset.name):
            rows += sweep.bayes(run, bayes.initial, bayes.steps)
    trials = table("trials", rows)
    return Evaluation(
        trials,
        dataset_curves(trials, spaces, metric, Axes(study.max_t, bayes.initial, bayes.steps)),
        dataset_importance(trials, spaces, study.seed, **study.importance.model_dump()),
        figure_layouts(study, every_method=True)["figure2"],
    )
