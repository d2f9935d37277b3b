from clustune.analysis.importance import dataset_importance
from clustune.methods import spaces_on
from clustune.storage import read_about
from clustune.tables import read_table, write_table
from clustune.task import Task


def main(task: Task) -> None:
    spaces = spaces_on(task.settings["methods"], read_about(task.input("data")))
    options = {name: task.settings[name] for name in ("seed", "backend", "trials")}
    shares = dataset_importance(read_table(task.input("trials")), spaces, **options)
    write_table(task.output(), shares)
