import pandas as pd

from clustune.data.features import to_dataset
from clustune.data.preprocess import preprocess
from clustune.dataset import summary, write_dataset
from clustune.tables import read_table
from clustune.task import Task


def main(task: Task) -> None:
    entry = task.settings["dataset"]
    if entry["path"]:
        frame = pd.read_csv(entry["path"], converters={entry["label"]: str})
    else:
        frame = read_table(task.input("table"))
        entry["label"] = frame.columns[-1]
    data = preprocess(to_dataset(frame, entry), task.settings["steps"], 0)
    print(f"{entry['name']}: {summary(data)}")
    write_dataset(task.output(), data)
