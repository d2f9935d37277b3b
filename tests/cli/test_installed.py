"""The built wheel, used from an empty folder: locally, and on a real Slurm."""

import os
import shlex
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import warm
from conftest import QUICK_POLLING, ROOT, Project, hog, needs_slurm, split


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    """Installs the wheel beside links to this environment's libraries, as `pip install` would."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=ROOT,
        env=os.environ | {"CC": "false", "CXX": "false"},
        check=True,
    )
    assert [wheel.name.split("-", 2)[2] for wheel in folder.glob("*.whl")] == ["py3-none-any.whl"]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    for path in Path(site.getsitepackages()[0]).iterdir():
        if "clustune" not in path.name and path.name != "__pycache__":
            (packages / path.name).symlink_to(path)

    def install():
        pip = [folder / "env/bin/python", "-m", "pip", "install", "-q", "--no-deps", "--no-index"]
        subprocess.run([*pip, "--ignore-installed", *folder.glob("*.whl")], check=True)
        return folder / "env/bin/clustune"

    return install


def test_init_check_and_run_and_a_reinstall_reruns_nothing(project, install):
    project.program = install()
    project.call("init")
    assert "is ready to run" in project.call("check", "study.yaml")
    project.write(methods=[split()])
    assert "split: 5 of 5 settings ran" in project.call("check", "study.yaml")
    assert "_pipeline" in project.run()
    assert (project.results / "figure1.pdf").exists()
    install()
    assert "Nothing to be done" in project.run()
    project.call("init")
    assert "counting.py" in project.study.read_text()


def test_other_packages_and_comments_repeat_no_trial_but_a_revision_does(project, install):
    project.program = install()
    (packages,) = project.program.parents[1].glob("lib/*/site-packages")
    project.write(methods=["hac", "dbscan", split()], engine="library").tables_only()
    before = pd.read_parquet(project.results / "trials.parquet").set_index("method").seconds

    (packages / "newcomer.py").write_text("import numpy")
    (packages / "newcomer-1.0.dist-info").mkdir()
    (packages / "newcomer-1.0.dist-info/METADATA").write_text("Name: newcomer\nVersion: 1.0\n")
    for name in ("hac.py", "fast/hac.py", "../storage/files.py"):
        with (packages / "clustune/algorithms" / name).open("a") as file:
            file.write("# a comment\n")
    assert "Nothing to be done" in project.tables_only()

    hac = packages / "clustune/algorithms/hac.py"
    hac.write_text(hac.read_text().replace("released_as = 1,", "released_as = 22,"))
    project.tables_only()
    after = pd.read_parquet(project.results / "trials.parquet").set_index("method").seconds
    assert set(before.index[before != after]) == {"hac"}


@needs_slurm
def test_a_job_that_slurm_has_forgotten_is_judged_by_its_outputs(project):
    (squeue := project.folder / "bin/squeue").parent.mkdir()
    listing = f'{shutil.which("squeue")} "$@"'
    squeue.write_text(f"#!/bin/sh\n{listing} | grep -v -e COMPLETED -e CANCELLED || true")
    squeue.chmod(0o755)
    project.write(methods=[split(pause=0.3)])
    run = project.command("run", "study.yaml", "results/test/trials.parquet", "--latency-wait", 1)
    run += map(str, ["--profile", ROOT / "slurm", *QUICK_POLLING])
    script = f"""
        {warm.in_bash()}
        (until [ -s calls.txt ]; do sleep 0.2; done; scancel --user root --state RUNNING) &
        PATH={squeue.parent}:$PATH $python {shlex.join(run)}
        squeue --noheader --states all --format %T > states.txt"""
    command = [ROOT / "tests/with-slurm", "bash", "-ec", script]
    subprocess.run(command, cwd=project.folder, check=True, timeout=300)
    assert "CANCELLED" in (project.folder / "states.txt").read_text()
    assert list(project.table("trials").status) == ["ok"] * 8


ON_SLURM = """
run() {{ {run} "$@"; }}
jobs() {{ squeue --noheader --states all --sort i --format '%T %m %l'; }}
memory() {{ echo --set-resources random_search:mem_mb=$1 bayes_search:mem_mb=$1; }}
set -e
! run --set-resources random_search:runtime=1441 2> too-long.txt
(until [ -s calls.txt ]; do sleep 0.2; done; scancel --user root --state RUNNING) &
run $(memory 600)
jobs > first.txt; cp results/test/trials.parquet first.parquet
! run $(memory 5000000) --retries 0 2> refused.txt
run $(memory 1000000)
jobs > all.txt
"""


@needs_slurm
def test_slurm_gives_the_local_tables_after_a_cancellation_refusals_and_too_little_memory(
    project, install
):
    local = Project(project.folder / "local")
    hog(local)
    study = {"methods": [split(pause=0.1), hog(project)], "random": {"trials": 20}}
    study["bayes"] = {"seeds": 1, "initial": 3, "steps": 2}
    local.write(**study).tables_only()

    project.program = install()
    project.call("init")
    project.write(**study)
    run = project.command("run", "study.yaml", "results/test/trials.parquet", "--profile", "slurm")
    script = ON_SLURM.format(run=shlex.join([*run, *map(str, QUICK_POLLING)]))
    subprocess.run(
        [ROOT / "tests/with-slurm", "bash", "-c", script],
        cwd=project.folder,
        check=True,
        timeout=500,
    )

    def text(name):
        return (project.folder / f"{name}.txt").read_text()

    assert "random_search is set to 1441 minutes and its partition allows 1440" in text("too-long")
    assert "Memory specification can not be satisfied" in text("refused")
    states = [line.split()[0] for line in text("first").splitlines()]
    # normalize, two searches of each method and analyse; and again what was cancelled
    assert (states.count("COMPLETED"), set(states)) == (6, {"COMPLETED", "CANCELLED"})
    (failed,) = set(pd.read_parquet(project.folder / "first.parquet").error.dropna())
    assert "took more than 600 MB" in failed
    assert "1000000M" in text("all").split()  # far more than this machine's
    project.assert_same_tables(local)
    assert len(project.take_calls()) <= len(local.take_calls()) + 2
