from clustune.conclusions import Conclusions
from clustune.report.comparison import draw_comparisons
from clustune.report.diagnostics import selector_styles
from clustune.report.page import as_image, render, series, tuning_table
from clustune.storage import read_json, write_text
from clustune.task import Task


def main(task: Task) -> None:
    study, settings = Conclusions(task), task.settings
    styles = {style["name"]: style for style in settings["styles"]}
    curves, selection = study.table("curves"), study.table("selection")
    data = {
        "metric": settings["metric"]["label"],
        "datasets": settings["titles"],
        "methods": settings["styles"],
        "searches": list(curves.search.unique()),
        "selectors": selector_styles(list(selection.selector.unique())),
        "verdicts": {name: study.advice(name) for name in study.verdicts},
        "curves": series(curves, ["dataset", "method", "search"], ["eom", "low", "high"]),
        "selection": series(selection, ["dataset", "method", "selector"], ["expected"]),
        "importance": series(
            study.table("importance"), ["dataset", "method"], ["parameters", "share"]
        ),
        "marginals": {
            k: v for path in task.present("marginals") for k, v in read_json(path).items()
        },
        **tuning_table(study.findings, styles, settings["max_t"]),
    }
    page = render(
        data,
        name=task.output("html").parent.name,
        overview=study.overview(),
        comparisons=study.comparisons,
        diagram=as_image(draw_comparisons(study.comparisons, styles)),
        checks=study.checks() or ["No trial failed."],
        provenance=task.input("provenance").read_text("utf-8"),
    )
    write_text(task.output("html"), page)
