"""The methods that one job searches or assesses on one dataset."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from clustune.core.dataset import Dataset
from clustune.core.digests import version
from clustune.core.method import Method
from clustune.errors import InputError
from clustune.experiment.defaults import for_few_features
from clustune.experiment.design import Design
from clustune.experiment.experiment import Experiment
from clustune.search.worker import Limits
from clustune.steps.few_features import are_few
from clustune.storage.arrays import Index, load_dataset, read_index
from clustune.storage.files import read_about, read_json, write_json
from clustune.storage.journal import Journal, journal_folder
from clustune.storage.seals import seal
from clustune.workflow.activity import Counter, search_name
from clustune.workflow.indexes import build_index, shared_work
from clustune.workflow.job import CONDA_REMEDIES, Job


@dataclass(frozen=True)
class Member:
    key: str  # the method's name in the store
    design: Design
    settings: dict[str, Any]


class Batch:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._counter = Counter(search_name(job.script, job.wildcards))

    def __iter__(self) -> Iterator[Member]:
        for settings in self._job.settings["members"]:
            design = TypeAdapter(Design).validate_python(settings["design"])
            _check_code(design, settings["identities"], self._job.in_conda)
            design = replace(design, method=adapted(design.method, self._job))
            yield Member(settings["key"], design, settings)

    def experiment(self, member: Member) -> Experiment:
        job, design, limits = self._job, member.design, member.settings["limits"]
        checksum = read_about(job.input("matrix"))["features_checksum"]
        folder = journal_folder(checksum, design.identity(), design.engine, job.settings["fresh"])
        memory_mb = min(filter(None, [limits["memory_mb"], job.available_mb]))
        return Experiment(
            job.settings["name"],
            self._data,
            design,
            Limits(limits["seconds"], memory_mb),
            Journal(folder, f"{job.wildcards['dataset']}.{member.key}.{job.script}"),
            shared_work(job),
            self._index(member),
            self._counter.add,
            job.threads,
        )

    @cached_property
    def _data(self) -> Dataset:
        return load_dataset(self._job.input("matrix"))

    def _index(self, member: Member) -> Index | None:
        if self._job.inputs.get("index"):
            return read_index(self._job.input("index"))
        if member.settings["indexes"]:  # On small data it is not worth a job of its own.
            return build_index(self._job, member.design.method.algorithm, self._data.X, threads=1)
        return None


def adapted(method: Method, job: Job) -> Method:
    """As it runs on the job's dataset."""
    few = job.settings.get("adapts") and are_few(read_about(job.input("matrix"))["features"])
    return for_few_features(method) if few else method


def remembered(path: Path, make: Callable[[], Any], is_final: Callable[[Any], bool]) -> Any:
    """One member's part of a job's output, kept so that a change to another does not repeat it."""
    if path.exists() and is_final(kept := read_json(path)):
        return kept
    if is_final(made := make()):
        write_json(path, made)
        seal(path)
    return made


def _check_code(design: Design, planned: list[dict[str, Any]], in_conda: bool) -> None:
    """Trials are stored under the code that the run was planned with, so a job must have that."""
    found = [design.identity(), *design.scoring()]
    for ours, theirs in zip(_parts(found), _parts(planned), strict=True):
        if ours["source"] == theirs["source"]:
            continue
        # A file of the user's is the same in any environment; an installed module may not be.
        name, installed = design.method.name, in_conda and ".py:" not in theirs["name"]
        versions = theirs.get("versions", {}).items()
        if installed and (wanted := [f"{p}=={v}" for p, v in versions if v != version(p)]):
            raise InputError(
                f"{name} needs {', '.join(wanted)}, which the conda environment lacks",
                *CONDA_REMEDIES,
            )
        raise InputError(f"the code of {name} or the metric changed mid-run; run again")


def _parts(identities: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [part for whole in identities for part in (whole, *whole.get("steps", []))]
