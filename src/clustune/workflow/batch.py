"""The methods that one job searches or assesses on one dataset."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from clustune.core.digests import version
from clustune.core.trial import Trial
from clustune.errors import InputError
from clustune.experiment.experiment import Experiment
from clustune.search.worker import Limits
from clustune.storage.arrays import Index, read_index
from clustune.storage.files import read_about, read_json, write_json
from clustune.storage.journal import Journal, journal_folder
from clustune.storage.seals import seal
from clustune.workflow.batching import PlannedMethod
from clustune.workflow.progress import Counter
from clustune.workflow.shortfall import note_shortfall
from clustune.workflow.stored_dataset import StoredDataset


class Batch:
    def __init__(self, snakemake: Any) -> None:
        self._job, params = snakemake, snakemake.params
        self._dataset = StoredDataset(Path(snakemake.input.matrix), params.memory_mb, params.adapts)
        self._output = Path(snakemake.output[0])
        self._counter = Counter(self._output)

    def experiment(self, method: PlannedMethod) -> Experiment:
        """Its trials go to a journal, which Snakemake does not know and so never deletes."""
        _check_code(method)
        job, dataset = self._job, self._dataset
        design = dataset.adapted(method.design)
        checksum = read_about(dataset.matrix)["features_checksum"]
        folder = journal_folder(checksum, design.identity(), design.engine, method.fresh)
        memory_mb = min(filter(None, [method.limits.memory_mb, dataset.memory_mb]))
        return Experiment(
            job.params.dataset,
            dataset.data,
            design,
            Limits(method.limits.seconds, memory_mb),
            Journal(folder, f"{dataset.matrix.parent.name}.{method.key}.{job.rule}"),
            dataset.shared_work(method.fresh),
            self._index(method),
            self._counter.add,
            job.threads,
        )

    def write(self, trials: list[Trial]) -> None:
        write_json(self._output, trials)
        note_shortfall(self._output, trials, self._dataset.memory_mb)

    def _index(self, method: PlannedMethod) -> Index | None:
        if self._job.input.index_file:
            return read_index(self._job.input.index_file[0])
        if method.index:  # On small data it is not worth a job of its own.
            return self._dataset.build_index(method.design.method.algorithm, method.fresh, 1)
        return None


def remembered(path: Path, make: Callable[[], Any], is_final: Callable[[Any], bool]) -> Any:
    """One method's part of a job's output, kept so that a change to another does not repeat it."""
    if path.exists() and is_final(kept := read_json(path)):
        return kept
    if is_final(made := make()):
        write_json(path, made)
        seal(path)
    return made


def _check_code(method: PlannedMethod) -> None:
    """Trials are stored under the code that the run was planned with, so a job must have that."""
    found = [method.design.identity(), *method.design.scoring()]
    for ours, planned in zip(_parts(found), _parts(method.identities), strict=True):
        if ours["source"] == planned["source"]:
            continue
        versions = planned.get("versions", {}).items()
        if wanted := [f"{p}=={v}" for p, v in versions if p != "clustune" and v != version(p)]:
            raise InputError(
                f"{method.name} needs {', '.join(wanted)}, and its job has another version",
                "change that in envs/clustune.yaml",
                "run without --sdm conda",
            )
        raise InputError(f"the code of {method.name} or the metric changed mid-run; run again")


def _parts(identities: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [part for whole in identities for part in (whole, *whole.get("steps", []))]
