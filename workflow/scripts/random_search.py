from clustune.storage import write_json
from clustune.sweep import Sweep
from clustune.task import Task


def main(task: Task) -> None:
    write_json(task.output(), Sweep.for_task(task).random(task.settings["trials"]))
