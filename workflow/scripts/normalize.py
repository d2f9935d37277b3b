from dataclasses import replace
from pathlib import Path

from clustune.core.dataset import Dataset, summary
from clustune.data.matrices.classes import with_usable_classes
from clustune.data.matrices.strict import load, to_dataset
from clustune.data.options import Options
from clustune.data.reading import read_file
from clustune.errors import blame
from clustune.experiment.defaults import preprocess_for_study
from clustune.storage.arrays import load_dataset, write_dataset
from clustune.workflow.job import Job


def read(job: Job, entry: dict) -> Dataset:
    if job.inputs.get("embeddings"):
        return load_dataset(job.input("embeddings"))
    options = Options.of(entry)
    if entry["path"]:
        return load(Path(entry["path"]), options)
    sheet = replace(read_file(job.input("table"), options), declared=True)
    return to_dataset(sheet, replace(options, label=options.label or sheet.names[-1], ids="none"))


def main(
    job: Job, name: str, entry: dict, preprocess: list, preprocess_seed: int, adapts: bool = False
) -> None:
    with blame(name):
        data = with_usable_classes(read(job, entry), entry["label"])
        data = preprocess_for_study(data, preprocess, preprocess_seed, adapts)
    job.tell(f"{name}: {summary(data)}")
    write_dataset(job.output("matrix"), data)
