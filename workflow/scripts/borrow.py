from pathlib import Path

from clustune.dataset import load_dataset
from clustune.errors import InputError
from clustune.sameness import difference, sketch
from clustune.storage import read_about, write_json
from clustune.tables import read_table
from clustune.task import Task


def main(task: Task) -> None:
    settings, path = task.settings, task.input("data")
    name, folder = settings["dataset"], Path(settings["folder"])
    ours = read_about(path) | {"sketch": sketch(load_dataset(path).X)}
    if cause := difference(ours, settings["facts"], settings["embedded"]):
        raise InputError(
            f"{name} is not the data that the baseline ran on: {cause}; "
            "leave it out, or give it another name to run every method on it"
        )
    rows = read_table(folder / "trials.parquet")
    rows = rows[(rows.dataset == name) & rows.method.isin(settings["methods"])]
    random = (rows.search == "random") & (rows.trial < settings["trials"])
    rows = rows[random | ((rows.search == "bayes") & (rows.seed < settings["seeds"]))]
    write_json(task.output(), rows.astype(object).where(rows.notna(), None).to_dict("records"))
