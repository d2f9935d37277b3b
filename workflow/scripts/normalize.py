from dataclasses import replace
from pathlib import Path

from clustune.data.features import to_dataset
from clustune.data.files import blame, read_file, read_labelled
from clustune.data.options import Options
from clustune.data.preprocess import preprocess
from clustune.dataset import Dataset, load_dataset, summary, write_dataset
from clustune.task import Task


def read(task: Task) -> Dataset:
    if "embeddings" in task.inputs:
        return load_dataset(task.input("embeddings"))
    entry = task.settings["dataset"]
    options = Options.of(entry)
    if entry["path"]:
        return to_dataset(*read_labelled(Path(entry["path"]), options))
    table = read_file(task.input("table"), options)
    options = replace(options, label=options.label or table.columns[-1])
    return to_dataset(table, options, find_ids=False)


def main(task: Task) -> None:
    name = task.settings["dataset"]["name"]
    with blame(name):
        data = preprocess(read(task), task.settings["steps"], task.settings["seed"])
    task.tell(f"{name}: {summary(data)}")
    write_dataset(task.output(), data)
