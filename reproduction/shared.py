"""What the scripts here share: the studies' jobs and tables, and the families of datasets."""

from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from clustune.algorithms import DEFAULT_METHODS, GOLD
from clustune.config.loading import load_study
from clustune.config.study import Study
from clustune.data.sources.catalogue import FAMILIES
from clustune.experiment.experiment import Experiment
from clustune.storage.places import DATASETS, RESULTS, STORE
from clustune.storage.tables import read_table
from clustune.workflow.batch import Batch
from clustune.workflow.machine import machine_mb
from clustune.workflow.plan import Plan

_BASE = Path("studies/reproduction.yaml")
_FILES = {
    "reproduction": [_BASE],
    "today": [_BASE, Path("reproduction/today.yaml")],
    "clustbench": [Path("studies/clustbench.yaml")],
    "reproduction-authors": [Path("reproduction/authors.yaml")],
}
NEWER = ["kmeans", "gmm", "spectral", "leiden", "umap-hdbscan"]
_NEWER_TWINS = [gold for gold, tuned in GOLD.items() if tuned in NEWER]
# The study from which each method's portfolio is learnt.
STUDY_OF = dict.fromkeys(DEFAULT_METHODS, "reproduction")
STUDY_OF |= dict.fromkeys([*NEWER, *_NEWER_TWINS], "today")
FOREST = "reproduction-forest"  # the same trials, with our forest's importance, which has pairs
T = 50  # the tries at which methods are compared
TABLE_2 = "ag_news-mpnet"  # the one column of the paper's table whose very data is here
# A text set's name is a corpus's and an encoder's. Both are in the order of the paper's Table 2.
CORPORA = {
    "ag_news": "AG News",
    "dbpedia-sample5000": "DBpedia sample",
    "yahoo-sample1000": "Yahoo sample",
}
ENCODERS = {"mpnet": "MPNet", "distilroberta": "RoBERTa's stand-in", "static": "GloVe's stand-in"}
_FAMILIES = FAMILIES | {f"{c}-{encoder}": c for c in CORPORA for encoder in ENCODERS}


def family(dataset: str) -> str:
    return _FAMILIES.get(dataset, dataset)


def by_family(values: pd.DataFrame) -> pd.DataFrame:
    """The mean of each family's rows; `values` is indexed by dataset."""
    return values.groupby(family).mean()


@cache
def results(table: str, study: str = "reproduction") -> pd.DataFrame:
    return read_table(RESULTS / study / f"{table}.parquet")


def papers_shares() -> pd.DataFrame:
    """The paper's Table 2, in percent. Each column has the name of our dataset in its place."""
    table = pd.read_csv(Path(__file__).with_name("papers_table2.csv"), index_col=[0, 1])
    return table.set_axis([f"{c}-{encoder}" for c in CORPORA for encoder in ENCODERS], axis=1)


def study_named(name: str, inputs_needed: bool = False) -> Study:
    return load_study(_FILES[name], inputs_needed=inputs_needed)


@cache
def _plan(study: str) -> Plan:
    return Plan(study_named(study, inputs_needed=True))


def matrix(dataset: str, study: str = "reproduction") -> Path:
    return DATASETS / _plan(study).analysis_of(dataset)["dataset"] / "matrix.npz"


def raw_data(dataset: str, study: str = "reproduction") -> tuple[Any, Any]:
    """The features and the classes as they were fetched or embedded, before any preprocessing."""
    plan = _plan(study)
    settings = plan.names[plan.analysis_of(dataset)["dataset"]]
    if settings["sources"]:
        table = pd.read_parquet(STORE / "fetch" / f"{settings['sources'][0]}.parquet")
        labelings = plan.names[settings["sources"][0]]["source"].get("labelings", 1)
        return table.iloc[:, :-labelings], table.iloc[:, -labelings]
    embedded = [STORE / "embed" / f"{name}.npz" for name in settings["texts"]]
    with np.load(embedded[0] if embedded else settings["entry"]["path"]) as arrays:
        return arrays["X"], arrays["y"]


def experiment(dataset: str, method: str) -> Experiment:
    """It shares the study's journals, so a trial made once is not made again."""
    plan, path = _plan(STUDY_OF[method]), matrix(dataset, STUDY_OF[method])
    planned = plan.methods[method]
    index = path.parent / str(planned.index) / "index.npz"
    job = SimpleNamespace(
        rule="held_out",
        input=SimpleNamespace(matrix=path, index_file=[index] * index.exists()),
        output=[path.with_name("held_out")],
        params=SimpleNamespace(
            dataset=dataset, adapts=plan.names[path.parent.name]["adapts"], memory_mb=machine_mb()
        ),
        threads=1,
    )
    return Batch(job).experiment(planned)
