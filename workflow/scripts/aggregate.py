import platform

from clustune.digests import version
from clustune.storage import read_about, write_json
from clustune.tables import COLUMNS, FORMAT, combine, read_table, write_table
from clustune.task import Task

LIBRARIES = ["hdbscan", "numba", "numpy", "pandas", "scikit-learn", "scikit-optimize", "scipy"]


def main(task: Task) -> None:
    present, sources = task.present("data"), task.settings["sources"]
    provenance = {
        "format": FORMAT,
        **task.settings["provenance"],
        "datasets": {
            source["name"]: {"files": source["files"], **read_about(path)}
            for path in present
            for source in [sources[str(path)]]
        },
        "versions": {"python": platform.python_version(), **{n: version(n) for n in LIBRARIES}},
    }
    write_json(task.output("provenance"), provenance, indent=2)
    for kind in COLUMNS.keys() & task.outputs.keys():
        write_table(
            task.output(kind), combine(kind, map(read_table, task.present(kind))), provenance
        )
