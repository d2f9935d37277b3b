from clustune.assessment import Assessment
from clustune.storage import write_json
from clustune.sweep import Sweep
from clustune.task import Task


def main(task: Task) -> None:
    options = (task.settings[name] for name in ("trials", "max_t", "selection", "with_clusters"))
    write_json(task.output(), Assessment(Sweep.for_task(task), *options).findings())
