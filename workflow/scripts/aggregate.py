import os
import platform
from pathlib import Path
from typing import Any

from clustune.core.digests import version
from clustune.steps.few_features import FEW_FEATURE_STEPS, are_few
from clustune.storage.files import read_about, write_json
from clustune.storage.tables import COLUMNS, FORMAT, combine, read_table, write_table
from clustune.workflow.job import Job
from clustune.workflow.redraw import remove_other_metrics

LIBRARIES = ["hdbscan", "numba", "numpy", "pandas", "scikit-learn", "scikit-optimize", "scipy"]


def _is_full_path(value: Any) -> bool:
    """A column's name or a missing label may start with a slash too, but lies in no folder."""
    if not isinstance(value, str) or not value.startswith("/"):
        return False
    folder = Path(value).parent
    return folder.name != "" and folder.is_dir()


def portable(value: Any) -> Any:
    """With paths relative to the working folder, so that results can be shared."""
    if isinstance(value, dict):
        return {portable(key): portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item) for item in value]
    return os.path.relpath(value) if _is_full_path(value) else value


def facts_of(matrix: Path, adapts: bool) -> dict[str, Any]:
    """With the steps that it went through, if they are not the config's `preprocess`."""
    facts = read_about(matrix)
    return facts | {"steps": FEW_FEATURE_STEPS} if adapts and are_few(facts["features"]) else facts


def main(
    job: Job,
    provenance: dict,
    datasets: dict,
    adapting: list[str],
    relative_paths: bool,
    other_metrics: list[str],
) -> None:
    provenance = {
        "format": FORMAT,
        **provenance,
        "datasets": {
            name: {"files": files, **facts_of(path, name in adapting)}
            for path in job.present("matrices")
            for name, files in [datasets[path.parent.name]]
        },
        "versions": {"python": platform.python_version(), **{n: version(n) for n in LIBRARIES}},
    }
    provenance = portable(provenance) if relative_paths else provenance
    write_json(job.output("provenance"), provenance, indent=2)
    for kind in COLUMNS.keys() & job.outputs.keys():
        write_table(job.output(kind), combine(kind, map(read_table, job.present(kind))), provenance)
    remove_other_metrics(job.output("provenance").parent, kept=other_metrics)
