"""What the scripts here share: the studies' jobs and tables, and the families of datasets."""

import re
import sys
from functools import cache
from pathlib import Path

import pandas as pd

from clustune.jobs import Job
from clustune.places import RESULTS
from clustune.plan import Plan
from clustune.studyfile import load_study
from clustune.sweep import Sweep
from clustune.tables import read_table
from clustune.task import Task

STUDY = Path("studies/reproduction.yaml")
TABLE_2 = "ag_news-mpnet"  # the one column of the paper's table whose data is here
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


@cache
def searches(study: Path = STUDY) -> dict[tuple[str, str], Job]:
    """The random search of each dataset and method, which knows where its inputs are stored."""
    jobs = (job for job in Plan(load_study([study])).jobs.values() if job.rule == "random_search")
    return {(job.settings["dataset"], job.settings["method"]["name"]): job for job in jobs}


def sweep(dataset: str, method: str) -> Sweep:
    """It shares the study's journals, so a trial made once is not made again."""
    job = searches()[dataset, method]
    task = Task(**vars(job), threads=1, runtime={"memory_mb": None}, terminal=sys.stderr)
    return Sweep.for_task(task)
