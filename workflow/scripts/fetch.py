from clustune.data.files import blame
from clustune.data.sources import fetch_table
from clustune.tables import write_table
from clustune.task import Task


def main(task: Task) -> None:
    with blame(task.settings["name"]):
        write_table(task.output(), fetch_table(task.settings["source"], task.runtime["network"]))
