"""Plan the figures and tables that need nothing but a study's own result tables."""

from dataclasses import asdict
from typing import Any

from clustune import layout
from clustune.config import Study
from clustune.jobs import Jobs
from clustune.places import RESULTS


def result_files(study: Study, pattern: str, *kinds: str) -> dict[str, str]:
    return {kind: str(RESULTS / study.name / pattern.format(kind)) for kind in kinds}


def plan_drawings(jobs: Jobs, study: Study) -> dict[str, str]:
    """Returns the script of each rule."""
    scripts = {}

    def draw(rule: str, script: str, tables: str, outputs: dict[str, str], /, **looks: Any) -> None:
        inputs = result_files(study, "{}.parquet", *tables.split())
        jobs.publish(rule, script, inputs, outputs, **looks)
        scripts[rule] = script

    def files(stem: str, *kinds: str) -> dict[str, str]:
        return result_files(study, stem + ".{}", *kinds)

    for name, settings in layout.figure_layouts(study).items():
        draw(name, "figure", "curves", files(name, "pdf", "png"), **settings)
    outputs = files("table2", "csv", "md", "tex")
    draw("table2", "table2", "importance", outputs, **layout.table_layout(study))

    metric, styles = study.metric.metric(), layout.tuned_styles(study)
    outputs = files("comparison", "pdf", "png", "tex")
    outputs |= result_files(study, "{}.parquet", "ranks", "comparison")
    compared = {"metric": asdict(metric), "comparison": layout.comparison_layout(study)}
    draw("comparison", "comparison", "curves", outputs, styles=styles, **compared)
    outputs, looks = files("selection", "pdf", "png"), {"styles": styles, "metric": metric.label}
    draw("selection_figure", "diagnostics", "selection curves", outputs, **looks)
    return scripts
