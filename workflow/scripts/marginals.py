from clustune.analysis.importance import observations
from clustune.analysis.marginals import marginals
from clustune.methods import spaces_on
from clustune.storage import read_about, write_json
from clustune.tables import read_table
from clustune.task import Task


def main(task: Task) -> None:
    settings = task.settings
    spaces = spaces_on(settings["methods"], read_about(task.input("data")))
    by_method = {
        method: marginals(params, scores, spaces[method], settings["seed"])
        for method, params, scores in observations(
            read_table(task.input("trials")), settings["trials"]
        )
    }
    write_json(task.output(), {settings["dataset"]: by_method})
