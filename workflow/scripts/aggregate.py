import platform
from pathlib import Path
from typing import Any

from clustune.dataset import load_dataset
from clustune.digests import version
from clustune.sameness import sketch
from clustune.storage import read_about, write_json
from clustune.tables import COLUMNS, FORMAT, combine, read_table, write_table
from clustune.task import Task

LIBRARIES = ["hdbscan", "numba", "numpy", "pandas", "scikit-learn", "scikit-optimize", "scipy"]


def portable(value: Any) -> Any:
    """With paths relative to the working folder, so that results can be shared."""
    if isinstance(value, dict):
        return {portable(key): portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item) for item in value]
    return value.removeprefix(f"{Path.cwd()}/") if isinstance(value, str) else value


def main(task: Task) -> None:
    present, sources = task.present("data"), task.settings["sources"]
    provenance = {
        "format": FORMAT,
        **task.settings["provenance"],
        "datasets": {
            source["name"]: {
                "files": source["files"],
                **read_about(path),
                "sketch": sketch(load_dataset(path).X),
            }
            for path in present
            for source in [sources[str(path)]]
        },
        "versions": {"python": platform.python_version(), **{n: version(n) for n in LIBRARIES}},
    }
    if task.settings["relative_paths"]:
        provenance = portable(provenance)
    write_json(task.output("provenance"), provenance, indent=2)
    for kind in COLUMNS.keys() & task.outputs.keys():
        write_table(
            task.output(kind), combine(kind, map(read_table, task.present(kind))), provenance
        )
