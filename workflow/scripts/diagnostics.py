from clustune.report.diagnostics import draw_marginals, draw_selection
from clustune.report.figures import save
from clustune.storage import read_json
from clustune.tables import read_table
from clustune.task import Task


def main(task: Task) -> None:
    styles, metric = {s["name"]: s for s in task.settings["styles"]}, task.settings["metric"]
    if task.rule == "selection_figure":
        tables = (read_table(task.input(name)) for name in ("selection", "curves"))
        figure = draw_selection(next(tables), next(tables), styles, metric)
    else:
        dataset, found = task.settings["dataset"], task.present("marginals")
        figure = draw_marginals(
            read_json(found[0])[dataset] if found else {}, styles, metric, dataset
        )
    for kind in task.outputs:
        save(figure, task.output(kind))
