from clustune.analysis.curves import Axes, dataset_curves
from clustune.methods import spaces_on
from clustune.metric import Metric
from clustune.storage import read_about
from clustune.tables import read_table, write_table
from clustune.task import Task


def main(task: Task) -> None:
    spaces = spaces_on(task.settings["methods"], read_about(task.input("data")))
    metric, axes = Metric(**task.settings["metric"]), Axes(**task.settings["axes"])
    curves = dataset_curves(read_table(task.input("trials")), spaces, metric, axes)
    write_table(task.output(), curves)
