import textwrap

from clustune.analysis.curves import suite_curves
from clustune.conclusions import Conclusions
from clustune.report.summary import ranking_lines
from clustune.storage import write_text
from clustune.task import Task


def wrapped(lines: list[str]) -> str:
    return "\n".join(
        textwrap.fill(line, 100, subsequent_indent="  ", break_on_hyphens=False) for line in lines
    )


def main(task: Task) -> None:
    study, folder = Conclusions(task), task.output("text").parent
    means, used = suite_curves(study.table("curves").query("search == 'random'"), 0.5)
    parts = [
        "\n".join(ranking_lines(means, len(used), task.settings["metric"])),
        wrapped(study.overview()),
    ]
    if len(task.settings["sources"]) == 1:
        for advice in map(study.advice, study.verdicts):
            parts += [wrapped(advice["lines"]), textwrap.indent(advice["snippet"], "    ")]
    places = [f"Open {folder}/report.html; the figures and tables are beside it."]
    if any("clusters" in verdict.leader for verdict in study.verdicts.values()):
        places.append(f"Each row's cluster is in {folder}/clusters.csv.")
    parts.append("\n".join([*study.checks(), *places]))
    write_text(task.output("text"), "\n" + "\n\n".join(filter(None, parts)) + "\n")
