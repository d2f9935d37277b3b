"""What a first call needs: no compiler, no place to write, and no library that it does not use."""

import os
import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT
from released.models import measurements

from clustune.native import compiled

IMPORTS = """
import atexit, sys
atexit.register(lambda: print("\\nimported:", *sys.modules))
from clustune.cli import main
main()
"""


def imported_by(folder, *arguments):
    said = subprocess.check_output(
        [sys.executable, "-c", IMPORTS, *arguments], cwd=folder, text=True
    )
    return set(said.rpartition("imported:")[2].split())


def test_each_command_imports_only_what_it_needs(tmp_path):
    measurements().to_csv(tmp_path / "parts.csv", index=False)
    assert not imported_by(tmp_path, "--help") & {"numpy", "pydantic"}
    slow = {"numba", "matplotlib", "snakemake"}
    assert slow & imported_by(tmp_path, "cluster", "parts.csv") == set()
    placing = imported_by(tmp_path, "assign", "results/parts", "parts.csv")
    assert "pandas" in placing
    assert placing & {*slow, "sklearn", "scipy.stats", "plotly"} == set()


def test_a_read_only_installation_and_home_work(project):
    if subprocess.run("unshare -m true", shell=True, capture_output=True).returncode:
        pytest.skip("mounting takes root")
    (home := project.folder / "home").mkdir()
    code = "import clustune; print(clustune.prepare('hac', [[0], [1], [5]]).cluster(n_clusters=2))"
    project.write(methods=[{"name": "dbscan"}], engine="library")
    script = f"""
        for folder in {ROOT}/src {home}; do mount --bind -o ro $folder $folder; done
        {sys.executable} -c "{code}"
        {project.program} run study.yaml download"""
    env = {"HOME": str(home), **{k: os.environ.get(k, "") for k in ("PATH", "PYTHONPATH")}}
    command = ["unshare", "-m", "sh", "-ec", script]
    assert b"[0 0 1]" in subprocess.check_output(command, cwd=project.folder, env=env)


@pytest.mark.parametrize(
    "merges", [np.zeros((1, 3), np.float32), np.zeros((2, 6))[:, ::2], np.zeros(3), [[0.0, 1, 0]]]
)
def test_compiled_code_refuses_an_array_that_it_would_misread(merges):
    with pytest.raises(TypeError, match="wrong types"):
        compiled.unite(merges, np.empty(3, np.int64))
