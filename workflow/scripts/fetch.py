from clustune.data.bundled import bundled_table
from clustune.tables import write_table
from clustune.task import Task


def main(task: Task) -> None:
    write_table(task.output(), bundled_table(task.settings["source"]["bundled"]))
