from dataclasses import replace
from pathlib import Path

from clustune.data.embedding import embed
from clustune.data.features import to_texts
from clustune.data.files import blame, read_labelled
from clustune.data.options import Options
from clustune.dataset import write_dataset
from clustune.places import STORE
from clustune.storage import read_json
from clustune.task import Task


def main(task: Task) -> None:
    entry, encoder = task.settings["dataset"], task.settings["encoder"]
    with blame(entry["name"]):
        path = Path(entry["path"] or task.input("table"))
        data = to_texts(*read_labelled(path, Options.of(entry)))

    def progress(done: int) -> None:
        task.tell(f"{entry['name']}: embedded {done:,} of {len(data.X):,} texts")

    folder = encoder["folder"] or read_json(task.input("encoder"))["folder"]
    X = embed(list(data.X), folder, STORE / "embeddings" / encoder["identity"], progress)
    write_dataset(task.output(), replace(data, X=X))
