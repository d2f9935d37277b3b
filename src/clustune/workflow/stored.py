"""Trials, assessments and results, from a job's files."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter

from clustune.core.findings import Assessment, Picked
from clustune.core.trial import Trial
from clustune.experiment.design import Outline
from clustune.experiment.results import Results
from clustune.storage.files import read_json
from clustune.storage.tables import read_table
from clustune.workflow.job import Job


def read_trials(paths: Iterable[Path]) -> list[Trial]:
    return [trial for path in paths for trial in read_json(path)]


def read_picked(job: Job) -> dict[str, Picked]:
    files = map(read_json, job.present("picked"))
    return {name: Picked(**picked) for file in files for name, picked in file.items()}


def results_of(job: Job, outline: Outline) -> Results:
    stored = [found for path in job.present("borrowed", "assessed") for found in read_json(path)]
    stored.sort(key=lambda found: outline.datasets.index(found["dataset"]))
    assessments = TypeAdapter(list[Assessment]).validate_python(stored)
    names = "trials", "curves", "cost_curves", "importance", "agreement"
    tables = {name: read_table(job.input(name)) for name in names}
    others = {path.parent.name: read_table(path) for path in job.present("other_curves")}
    facts = read_json(job.input("provenance"))["datasets"]
    return Results(
        outline, assessments, other_curves=others, facts=facts, picked=read_picked(job), **tables
    )
