from pathlib import Path

from clustune.store import missing_reason
from clustune.tables import combine, read_table, write_table
from clustune.task import Task


def main(task: Task) -> None:
    for kind, parts in task.inputs.items():
        present = [path for path in map(Path, parts) if missing_reason(path) is None]
        write_table(task.output(kind), combine(kind, map(read_table, present)))
