from clustune.storage import write_json
from clustune.sweep import Sweep
from clustune.task import Task


def main(task: Task) -> None:
    run, initial, steps = (task.settings[name] for name in ("run", "initial", "steps"))
    write_json(task.output(), Sweep.for_task(task).bayes(run, initial, steps))
