from pathlib import Path

from clustune.assessment import Assessment
from clustune.storage import read_json, write_json
from clustune.sweep import Sweep
from clustune.task import Task


def main(task: Task) -> None:
    rows = [row for path in task.inputs["searches"] for row in read_json(Path(path))]
    options = (task.settings[name] for name in ("max_t", "selection", "with_clusters"))
    write_json(task.output(), Assessment(Sweep.for_task(task), rows, *options).findings())
