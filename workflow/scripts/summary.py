from clustune.analysis.curves import suite_curves
from clustune.errors import listed
from clustune.report.summary import agreement_lines, failure_lines, ranking_lines
from clustune.storage import write_text
from clustune.tables import read_table
from clustune.task import Task


def main(task: Task) -> None:
    trials, curves, agreement = (
        read_table(task.input(n)) for n in ("trials", "curves", "agreement")
    )
    means, used = suite_curves(curves[curves.search == "random"], 0.5)
    missing = sorted(set(task.settings["datasets"]) - set(trials.dataset))
    lines = [
        *ranking_lines(means, len(used), task.settings["metric"]),
        *failure_lines(trials),
        *([f"Missing: {listed(missing)}"] if missing else []),
        *agreement_lines(agreement),
        f"Figures and tables are in {task.output('text').parent}/",
    ]
    write_text(task.output("text"), "\n".join(lines) + "\n")
