from clustune.analysis.tuning import ease
from clustune.methods import spaces_on
from clustune.metric import Metric
from clustune.storage import read_about, read_json, write_json
from clustune.task import Task


def main(task: Task) -> None:
    settings, facts = task.settings, read_about(task.input("data"))
    ((method, space),) = spaces_on([settings["method"]], facts).items()
    rows = read_json(task.input("search"))
    rows = [row for row in rows if (row["method"], row["search"]) == (method, "random")]
    found = ease(rows, space, Metric(**settings["metric"]).sign, settings["max_t"])
    write_json(task.output(), found and found | {"borrowed": True, "unlabelled": False})
