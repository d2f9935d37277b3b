from pathlib import Path

from clustune.storage import read_json
from clustune.tables import table, write_table
from clustune.task import Task


def main(task: Task) -> None:
    rows = (row for path in task.inputs["searches"] for row in read_json(Path(path)))
    write_table(task.output(), table("trials", rows))
