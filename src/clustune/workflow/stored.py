"""Trials, assessments and results, from a job's files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from clustune.core.findings import Assessment, Picked
from clustune.core.trial import Trial
from clustune.experiment.design import Outline
from clustune.experiment.results import Results
from clustune.storage.files import read_json
from clustune.storage.seals import present
from clustune.storage.tables import read_table


def read_trials(paths: Iterable[str]) -> list[Trial]:
    return [trial for path in paths for trial in read_json(path)]


def read_by_dataset(paths: Iterable[str]) -> dict[str, Any]:
    return {name: value for path in present(paths) for name, value in read_json(path).items()}


def read_picked(paths: Iterable[str]) -> dict[str, Picked]:
    return {name: Picked(**picked) for name, picked in read_by_dataset(paths).items()}


def read_results(inputs: Any, outline: Outline) -> Results:
    files = present([*inputs.borrowed, *inputs.assessed])
    stored = [found for path in files for found in read_json(path)]
    stored.sort(key=lambda found: outline.datasets.index(found["dataset"]))
    names = "trials", "curves", "cost_curves", "importance", "agreement"
    return Results(
        outline,
        TypeAdapter(list[Assessment]).validate_python(stored),
        **{name: read_table(inputs[name]) for name in names},
        other_curves={Path(path).parent.name: read_table(path) for path in inputs.other_curves},
        facts=read_json(inputs.provenance)["datasets"],
        picked=read_picked(inputs.picked),
    )
