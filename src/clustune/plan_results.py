"""Plan the jobs that write into a study's own folder."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from clustune import layout
from clustune.config import Study
from clustune.config_entries import DatasetEntry
from clustune.digests import PACKAGE, file_digest
from clustune.jobs import Jobs
from clustune.plan_drawings import plan_drawings, result_files

TABLES = ("trials", "curves", "importance", "agreement")


def plan_results(
    jobs: Jobs, study: Study, parts: dict[str, list[str]], provenance: dict[str, Any]
) -> None:
    """`parts` lists the datasets' files of each kind, those under "data" in the study's order."""

    files = partial(result_files, study)

    def publish(
        rule: str, inputs: str, outputs: dict[str, str], script: str = "", /, **settings: Any
    ) -> None:
        used = {name: available[name] for name in inputs.split()}
        available.update(jobs.publish(rule, script or rule, used, outputs, **settings))

    available: dict[str, Any] = dict(parts)
    datasets = dict(zip(parts["data"], study.datasets, strict=True))
    publish(
        "aggregate",
        " ".join(["data", *TABLES]),
        files("{}.parquet", *TABLES) | files("{}.json", "provenance"),
        provenance=provenance,
        relative_paths=study.relative_paths,
        sources={
            path: {"name": dataset.name, "files": jobs[Path(path).stem].settings["checksums"]}
            for path, dataset in datasets.items()
        },
    )
    plan_drawings(jobs, study)

    metric, styles = study.metric.metric(), list(layout.method_styles(study).values())
    concluded = {
        "metric": asdict(metric),
        "comparison": layout.comparison_layout(study),
        "baseline": study.baseline and Path(study.baseline).name,
        "max_t": study.max_t,
        "algorithms": {method.name: method.algorithm for method in study.methods},
        "sources": {d.name: _source(d, path, study) for path, d in datasets.items()},
    }
    outputs = files("{}.parquet", "selection", "tuning") | files("{}.csv", "clusters")
    publish("guidance", "findings importance provenance", outputs, metric=asdict(metric))
    dataset = study.figures.marginals or study.datasets[0].name
    available["marginals"] = [parts["marginals"][[d.name for d in study.datasets].index(dataset)]]
    publish(
        "marginals_figure",
        "marginals",
        files("marginals.{}", "pdf", "png"),
        "diagnostics",
        dataset=dataset,
        styles=layout.tuned_styles(study),
        metric=metric.label,
    )
    available["marginals"] = parts["marginals"]
    publish(
        "summary",
        " ".join(["findings", *TABLES]),
        {"text": files("{}.txt", "summary")["summary"]},
        **concluded,
    )
    publish(
        "page",
        " ".join(["findings", "marginals", "selection", "provenance", *TABLES]),
        files("report.{}", "html"),
        styles=styles,
        titles=[[name, ", ".join(title)] for name, title in layout.dataset_titles(study).items()],
        template=[file_digest(PACKAGE / "report" / name) for name in ("page.html", "page.js")],
        **concluded,
    )


def _source(dataset: DatasetEntry, matrix: str, study: Study) -> dict[str, Any]:
    """What a snippet needs to get the dataset's matrix again."""
    readable = dataset.path and not dataset.text
    reading = dataset.model_dump(exclude_defaults=True, exclude={"name"}) if readable else None
    return {
        "reading": reading,
        "matrix": matrix,
        "steps": study.preprocess,
    }
