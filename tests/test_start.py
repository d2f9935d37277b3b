"""What a first call needs: no place to write, and no library or kernel that it does not use."""

import os
import subprocess
import sys

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from released.models import measurements

from clustune.kernels.compiling import kernel

IMPORTS = """
import atexit, sys
atexit.register(lambda: print("\\nimported:", *sys.modules))
from clustune.cli import main
main()
"""


def imported_by(folder, *arguments):
    said = subprocess.check_output(
        [sys.executable, "-c", IMPORTS, *arguments],
        cwd=folder,
        env=os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")},
        text=True,
    )
    return set(said.rpartition("imported:")[2].split())


def test_each_command_imports_only_what_it_needs_and_compiles_once(tmp_path):
    def compiled():
        return {path: path.stat().st_mtime for path in tmp_path.glob("cache/*/*.nbc")}

    measurements().to_csv(tmp_path / "parts.csv", index=False)
    assert not imported_by(tmp_path, "--help") & {"numpy", "pydantic"}
    slow = {"matplotlib", "snakemake"}
    assert slow & imported_by(tmp_path, "cluster", "parts.csv") == set()
    placing = imported_by(tmp_path, "assign", "results/parts", "parts.csv")
    assert "pandas" in placing
    assert placing & {*slow, "numba", "sklearn", "scipy.stats", "plotly"} == set()

    first = compiled()
    other = np.random.default_rng(0).integers(0, 50, (150, 40), np.int16)
    np.save(tmp_path / "other.npy", np.asfortranarray(other))
    imported_by(tmp_path, "cluster", "other.npy")
    assert first and compiled() == first


@pytest.mark.parametrize("may_cache", [True, False])
def test_a_read_only_installation_compiles_into_the_home_if_it_can(project, may_cache):
    if subprocess.run("unshare -m true", shell=True, capture_output=True).returncode:
        pytest.skip("mounting takes root")
    (home := project.folder / "home").mkdir()
    code = "import clustune; engine = clustune.prepare('dbscan', [[9, 0], [9, 1], [0, 9], [1, 9]])"
    code += "; print(engine.cluster(eps=0.1, min_samples=2, metric='cosine'))"
    project.write(methods=[{"name": "dbscan"}], engine="library")
    script = f"""
        for folder in {ROOT}/src {"" if may_cache else home}; do
            mount --bind -o ro $folder $folder
        done
        {sys.executable} -c "{code}"
        {"" if may_cache else f"{PROGRAM} run study.yaml download"}"""
    env = {"HOME": str(home), **{k: os.environ.get(k, "") for k in ("PATH", "PYTHONPATH")}}
    command = ["unshare", "-m", "sh", "-ec", script]
    assert b"[0 0 1 1]" in subprocess.check_output(command, cwd=project.folder, env=env)
    assert any(home.rglob("*.nbc")) == may_cache


@kernel("f8(f8[:, ::1])")
def corner(X):
    return X[-1, -1]


def test_a_kernel_refuses_an_array_that_it_would_compile_again_for():
    assert corner(np.eye(2)) == 1
    for X in (np.eye(2, dtype=np.float32), np.zeros((2, 6))[:, ::2], np.zeros(3)):
        with pytest.raises(TypeError, match="No matching definition"):
            corner(X)
