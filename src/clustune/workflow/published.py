"""The settings of the rules that write into a study's own folder."""

from dataclasses import asdict, replace
from typing import Any

from clustune.config.study import Study
from clustune.core.digests import version
from clustune.experiment import layout
from clustune.experiment.design import Outline
from clustune.storage.places import DATASETS
from clustune.workflow.names import Settings, code_digest
from clustune.workflow.plan import ANALYSIS_CODE, Plan

_NO_PROVENANCE = {"figures", "comparison", "relative_paths", "network", "allow_missing"}


def drawing_settings(study: Study) -> dict[str, Settings]:
    """By rule, for those that need nothing but the study's tables."""
    styles, metric = layout.tuned_styles(study), study.tuned_metric.label
    figures, every = layout.figure_layouts(study), layout.method_styles(study)
    compared = {n: every[n] for n in layout.comparison_layout(study)["methods"] if n in every}
    return {
        **{rule: {"layout": figure} for rule, figure in figures.items()},
        "cost_figure": {"layout": figures["figure2"]},
        "table2": {"layout": layout.table_layout(study)},
        "comparison": {"outline": asdict(Outline.of(study)), "styles": compared},
        "scores": {
            "outline": asdict(Outline.of(study)),
            "titles": {n: ", ".join(title) for n, title in layout.dataset_titles(study).items()},
            "styles": compared,
        },
        "selection_figure": {"styles": styles, "metric": metric},
    }


def other_drawings(study: Study) -> dict[str, dict[str, Settings]]:
    """For the folder of each metric that is not tuned on, those that need only its curves."""
    usual, tuned, folders = drawing_settings(study), study.tuned_metric.label, {}
    for metric in study.other_metrics:
        named = asdict(replace(metric, label=f"{metric.label} (tuned on {tuned})"))
        axis = {"axis": f"{metric.label} at the best {tuned}"}
        figures = {
            n: {"layout": s["layout"] | axis} for n, s in usual.items() if n[:-1] == "figure"
        }
        folders[metric.slug] = figures | {
            rule: usual[rule] | {"outline": usual[rule]["outline"] | {"metric": named}}
            for rule in ("comparison", "scores")
        }
    return folders


def published_settings(plan: Plan) -> dict[str, Settings]:
    study, outline = plan.study, asdict(Outline.of(plan.study))
    folders = {d.name: plan.analysis_of(d.name)["dataset"] for d in study.datasets}
    snippets = {
        "methods": {method.name: [method.algorithm, method.steps] for method in study.methods},
        "sources": _sources(study, folders),
    }
    provenance = {
        "clustune": version("clustune"),
        "config": study.model_dump(exclude=_NO_PROVENANCE),
        "algorithms": plan.algorithms,
        "metric": plan.scoring[0],
        "other_metrics": plan.scoring[1:],
        "keyed_by": "revision",
    }
    settings: dict[str, Settings] = {
        **drawing_settings(study),
        "other_metric": {"drawings": other_drawings(study)},
        "guidance": {"outline": outline},
        "marginals_figure": {
            "dataset": study.figures.marginals or study.datasets[0].name,
            "styles": layout.tuned_styles(study),
            "metric": study.tuned_metric.label,
        },
        "summary": {"outline": outline, **snippets},
        "page": {
            "outline": outline,
            "styles": layout.method_styles(study),
            "titles": {n: ", ".join(title) for n, title in layout.dataset_titles(study).items()},
            **snippets,
        },
    }
    code = code_digest(*ANALYSIS_CODE, "report")
    return {rule: values | {"code": code} for rule, values in settings.items()} | {
        "aggregate": {
            "provenance": provenance,
            "relative_paths": study.relative_paths,
            "adapting": [dataset.name for dataset in study.datasets if study.adapts_to(dataset)],
            "other_metrics": [metric.slug for metric in study.other_metrics],
            "datasets": {f: [name, plan.names[f]["checksums"]] for name, f in folders.items()},
        }
    }


def _sources(study: Study, folders: dict[str, str]) -> dict[str, dict[str, Any]]:
    """What a snippet needs to get each dataset's matrix again."""
    return {
        d.name: {
            "reading": d.model_dump(exclude_defaults=True, exclude={"name"})
            if d.path and not d.text
            else None,
            "matrix": str(DATASETS / folders[d.name] / "matrix.npz"),
            "steps": study.preprocess,
        }
        for d in study.datasets
    }
