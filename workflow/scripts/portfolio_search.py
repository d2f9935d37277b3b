from clustune.listed import run_listed
from clustune.storage import write_json
from clustune.sweep import Sweep
from clustune.task import Task


def main(task: Task) -> None:
    write_json(task.output(), run_listed(Sweep.for_task(task), task.settings["listed"]))
