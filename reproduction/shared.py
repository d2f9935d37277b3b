"""What the scripts here share: the studies' jobs and tables, and the families of datasets."""

import re
from functools import cache
from pathlib import Path

import pandas as pd

from clustune.algorithms import DEFAULT_METHODS
from clustune.config.loading import load_study
from clustune.config.study import Study
from clustune.experiment.experiment import Experiment
from clustune.storage.places import DATASETS, RESULTS
from clustune.storage.tables import read_table
from clustune.workflow.batch import Batch
from clustune.workflow.job import Job
from clustune.workflow.plan import Plan

_BASE = Path("studies/reproduction.yaml")
_FILES = {
    "reproduction": [_BASE],
    "today": [_BASE, Path("reproduction/today.yaml")],
    "reproduction-authors": [Path("reproduction/authors.yaml")],
}
NEWER = ["kmeans", "gmm", "spectral", "leiden", "umap-hdbscan"]
# The study from which each method's portfolio is learnt.
STUDY_OF = dict.fromkeys(DEFAULT_METHODS, "reproduction") | dict.fromkeys(NEWER, "today")
T = 50  # the tries at which methods are compared
TABLE_2 = "ag_news-mpnet"  # the one column of the paper's table whose data is here
# The AG News, MPNet column of the paper's Table 2, in percent.
PAPERS_SHARES = {
    "mbkm-gold": {
        "batch_size": 2.226,
        "init_size": 4.647,
        "max_iter": 4.326,
        "max_no_improvement": 1.533,
        "n_init": 21.323,
        "reassignment_ratio": 2.265,
        "tol": 1.501,
    },
    "birch-gold": {"branching_factor": 5.721, "threshold": 76.903},
    "dbscan": {"eps": 37.569, "min_samples": 6.478},
    "hdbscan": {
        "cluster_selection_epsilon": 0.263,
        "min_cluster_size": 4.928,
        "min_samples": 79.091,
    },
}
# Datasets from one source. dna is splice with its letters coded as bits.
_FAMILIES = {
    "mfeat": r"mfeat-.*",
    "kc/pc": r"[kp]c\d",
    "splice": "splice|dna",
    "ag_news": "ag_news-.*",
}


def family(dataset: str) -> str:
    return next((name for name, form in _FAMILIES.items() if re.fullmatch(form, dataset)), dataset)


def by_family(values: pd.DataFrame) -> pd.DataFrame:
    """The mean of each family's rows; `values` is indexed by dataset."""
    return values.groupby(family).mean()


@cache
def results(table: str, study: str = "reproduction") -> pd.DataFrame:
    return read_table(RESULTS / study / f"{table}.parquet")


def study_named(name: str, inputs_needed: bool = False) -> Study:
    return load_study(_FILES[name], inputs_needed=inputs_needed)


@cache
def _plan(study: str) -> Plan:
    return Plan(study_named(study, inputs_needed=True))


def matrix(dataset: str, study: str = "reproduction") -> Path:
    return DATASETS / _plan(study).analysis_of(dataset)["dataset"] / "matrix.npz"


def experiment(dataset: str, method: str) -> Experiment:
    """It shares the study's journals, so a trial made once is not made again."""
    plan, path = _plan(STUDY_OF[method]), matrix(dataset, STUDY_OF[method])
    key, dataset_key = plan.methods[method], path.parent.name
    member = {"key": key, **plan.names[key]}
    settings = plan.names[dataset_key] | {"members": [member], "fresh": plan.study.fresh}
    wildcards = {"dataset": dataset_key, "batch": key}
    batch = Batch(Job("held_out", {"matrix": [str(path)]}, {}, wildcards, settings))
    return batch.experiment(*batch)
