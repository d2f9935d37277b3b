from pathlib import Path

from clustune.tables import combine, read_table, write_table
from clustune.task import Task


def main(task: Task) -> None:
    for kind, parts in task.inputs.items():
        write_table(task.output(kind), combine(kind, (read_table(Path(part)) for part in parts)))
