import pandas as pd

from clustune.conclusions import Conclusions
from clustune.report.comparison import comparison_tex, draw_comparisons
from clustune.report.figures import save
from clustune.storage import write_text
from clustune.tables import combine, write_table
from clustune.task import Task


def main(task: Task) -> None:
    comparisons, styles = (
        Conclusions(task).comparisons,
        {s["name"]: s for s in task.settings["styles"]},
    )
    ranks = (
        pd.DataFrame({"rank": c.ranks, "eom": c.means})
        .reset_index(names="method")
        .assign(t=c.t, units=c.units)
        for c in comparisons
    )
    write_table(task.output("ranks"), combine("ranks", ranks))
    write_table(task.output("comparison"), combine("comparison", (c.pairs for c in comparisons)))
    write_text(task.output("tex"), comparison_tex(comparisons, styles))
    figure = draw_comparisons(comparisons, styles)
    for kind in ("pdf", "png"):
        save(figure, task.output(kind))
