"""The methods that one job searches or assesses on one dataset."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from clustune.core.dataset import Dataset
from clustune.errors import InputError
from clustune.experiment.design import Design
from clustune.experiment.experiment import Experiment
from clustune.search.worker import Limits
from clustune.storage.arrays import Index, load_dataset, read_index
from clustune.storage.files import read_about, read_json, write_json
from clustune.storage.journal import Journal, journal_folder
from clustune.storage.seals import seal
from clustune.workflow.activity import Counter, search_name
from clustune.workflow.indexes import build_index, shared_work
from clustune.workflow.job import Job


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
            if _sources([design.identity(), *design.scoring()]) != _sources(settings["identities"]):
                raise InputError(
                    f"the code of {design.method.name} or the metric changed mid-run; run again"
                )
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


def remembered(path: Path, make: Callable[[], Any], is_final: Callable[[Any], bool]) -> Any:
    """One member's part of a job's output, kept so that a change to another does not repeat it."""
    if path.exists() and is_final(kept := read_json(path)):
        return kept
    if is_final(made := make()):
        write_json(path, made)
        seal(path)
    return made


def _sources(identities: list[dict[str, Any]]) -> list[str]:
    return [part["source"] for whole in identities for part in (whole, *whole.get("steps", []))]
