"""Archive a small store and its results, as a release writes them.

    PYTHONPATH=tests python -m released.make_archive CLUSTUNE tests/released/COMMIT/clone.tar.gz

CLUSTUNE is the release's command: from an editable install for clone.tar.gz, and from a normal one
for the others. An archive is evidence of what users have on disk, so never make one again.
"""

import gzip
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from conftest import Project, split

CELLS = {"name": "cells", "path": "cells.csv", "label": "type"}
STUDIES = {
    "clone": {
        "datasets": [CELLS, "iris"],
        "methods": ["mbkm", "hac", "birch", "dbscan", "hdbscan", "birch-gold", split()],
        "random": {"trials": 5},
        "portfolio": {"tries": 2},
        "bayes": {"seeds": 1, "initial": 3, "steps": 2},
    },
    "install": {
        "datasets": [CELLS],
        "methods": ["mbkm", "dbscan", split()],
        "random": {"trials": 5},
        "keep_partitions": False,
    },
    "engines": {
        "datasets": [CELLS],
        "methods": ["mbkm", "hac", "birch", "dbscan", "hdbscan", split()],
        "random": {"trials": 8},
        "bayes": {"seeds": 1, "initial": 3, "steps": 2},
    },
}
KEPT = [
    "study.yaml",
    "cells.csv",
    "counting.py",
    "results/test/*.parquet",
    "results/test/provenance.json",
    "results/.store/fetch/*",
    "results/.store/journals/*/*",
    "results/.store/seals/*",
    "results/.store/studies/*",
]


def write_cells(path):
    random, classes = np.random.default_rng(0), np.arange(120) % 3
    X = random.normal(size=(3, 5))[classes] * 2 + random.normal(size=(120, 5))
    frame = pd.DataFrame(X.round(6)).add_prefix("x")
    frame.assign(type=np.array(["b", "t", "nk"])[classes]).to_csv(path, index=False)


def run(program, kind, folder):
    project = Project(folder)
    project.program = program
    write_cells(folder / "cells.csv")
    project.write(**STUDIES[kind], relative_paths=True).run("--cores", 1)


def anonymous(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def pack(folder, archive):
    paths = sorted(path for pattern in KEPT for path in folder.glob(pattern))
    with gzip.GzipFile(archive, "wb", mtime=0) as file, tarfile.open(None, "w", file) as tar:
        for path in paths:
            assert bytes(folder) not in path.read_bytes(), f"{path} names its folder"
            tar.add(path, path.relative_to(folder), filter=anonymous)


if __name__ == "__main__":
    program, archive = (Path(argument).absolute() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as name:
        run(program, archive.name.removesuffix(".tar.gz"), Path(name))
        pack(Path(name), archive)
