"""Killed runs, damaged files and badly behaved algorithms."""

import os
import random
import shlex
import signal
import subprocess
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest
import warm
from conftest import Project, split

from clustune.core.digests import array_digest
from clustune.storage.journal import Journal

STUDY = {
    "methods": [split(pause=0.05)],
    "random": {"trials": 60},
    "bayes": {"seeds": 1, "initial": 4, "steps": 16},
}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed")).write(**STUDY)
    project.tables_only()
    project.calls = len(project.take_calls())
    return project


def start(project, forked=False):
    arguments = "run", project.study, "results/test/trials.parquet", "--cores", 2
    command = warm.command("clustune", *arguments) if forked else project.command(*arguments)
    return psutil.Popen(
        command, cwd=project.folder, stderr=subprocess.DEVNULL, start_new_session=True
    )


def wait_for_a_call(project, run):
    calls = project.folder / "calls.txt"
    before = calls.stat().st_size if calls.exists() else 0
    while run.poll() is None and (not calls.exists() or calls.stat().st_size == before):
        time.sleep(0.02)


def test_kill_9_at_random_moments_loses_only_the_trials_in_flight(project, undisturbed):
    project.write(**STUDY)
    moments, kills = random.Random(0), 12
    for kill in range(kills):
        run = start(project, forked=True)  # so that no kill is spent on an import
        if kill % 2:
            wait_for_a_call(project, run)
        time.sleep(moments.uniform(0, 0.4 if kill % 2 else 1.5))
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    project.tables_only()
    project.assert_same_tables(undisturbed)
    assert undisturbed.calls <= len(project.take_calls()) <= undisturbed.calls + 2 * kills


def test_a_second_run_is_refused_and_jobs_that_outlive_the_first_are_waited_for(
    project, undisturbed
):
    run = start(project.write(**STUDY))
    wait_for_a_call(project, run)
    run.suspend()
    assert "another run is using" in project.run(ok=False)
    run.kill()
    run.wait()
    project.tables_only()
    project.assert_same_tables(undisturbed)


def test_a_trial_dies_with_its_job(project):
    run = start(project.write(methods=[split(pause=600)], random={"trials": 1}))
    wait_for_a_call(project, run)
    job, worker = (p for p in run.children(recursive=True) if "random_search" in p.cmdline()[1])
    job.kill()
    assert run.wait(60) != 0
    time.sleep(1)
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE


def test_torn_and_corrupt_files_are_made_again(project, undisturbed):
    project.write(**STUDY).tables_only()
    project.take_calls()
    store = project.results.parent / ".store"
    for journal in store.glob("journals/*/*.journal"):
        journal.write_bytes(journal.read_bytes()[:-20])
    damaged = [path for path in store.glob("datasets/**/*") if path.is_file()]
    assert len(damaged) > 4
    for path in [*damaged, project.results / "trials.parquet", store / "checksums.json"]:
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 0xFF
        path.write_bytes(content)
    project.tables_only()
    project.assert_same_tables(undisturbed)
    assert len(project.take_calls()) <= 2


def test_a_damaged_partition_is_not_returned(tmp_path):
    partition = np.arange(-1, 300, dtype=np.int32)
    key = array_digest(partition)
    Journal(tmp_path, "job").keep(key, partition)
    assert list(Journal(tmp_path).partition(key)) == list(partition)
    (tmp_path / "job.partitions").write_bytes(b"rubbish" * 100)
    assert Journal(tmp_path).partition(key) is None


def test_a_full_disk_stops_the_run_and_blames_no_trial(project, undisturbed):
    if subprocess.run("unshare -m true", shell=True, capture_output=True).returncode:
        pytest.skip("mounting a small disk takes root")
    project.write(**STUDY)
    run = shlex.join(project.command("run", project.study, "--cores", 1))
    disk = "results/.store/journals"
    script = f"mkdir -p {disk}; mount -t tmpfs -o size=16k none {disk}; ! {run} && cp -r {disk} ."
    done = subprocess.run(
        ["unshare", "-m", "sh", "-c", script], cwd=project.folder, capture_output=True, check=True
    )
    assert b"No space left on device" in done.stderr
    (project.folder / "journals").replace(project.folder / disk)
    project.tables_only()
    project.assert_same_tables(undisturbed)


UNRULY = """
import os, signal, sys, time
import numpy as np

def unruly(X, how):
    if how == "raise": raise ValueError("<no> luck")
    if how == "exit": sys.exit(3)
    if how == "hang": time.sleep(600)
    if how == "segfault": os.kill(os.getpid(), signal.SIGSEGV)
    if how == "hog": np.ones(10**8), time.sleep(600)
    if how == "overwrite": X[:] = 0
    return [0, 1] if how == "short" else X[:, 0] > 0
"""


def test_a_bad_trial_costs_one_trial_and_a_hopeless_method_gets_no_curve(project):
    (project.folder / "unruly.py").write_text(UNRULY)
    expected = {
        "raise": "error",
        "exit": "error",
        "hang": "timeout",
        "segfault": "crash",
        "hog": "memory",
        "short": "invalid_labels",
        "overwrite": "ok",
        "behave": "ok",
    }
    methods = [
        {"name": name, "algorithm": "unruly.py:unruly", "space": {"how": {"choice": hows}}}
        for name, hows in {"mixed": [*expected], "hopeless": ["raise"]}.items()
    ]
    output = project.write(methods=methods, limits={"seconds": 4, "memory_mb": 400}).run(
        "results/test/summary.txt"
    )
    trials = project.table("trials").query("method == 'mixed'")
    trials.index = trials.params.str.split('"').str[3]
    assert trials.status.to_dict() == expected
    assert list(trials.index[trials.score > 0]) == ["behave"]
    assert set(project.table("curves").method) == {"mixed"}
    assert (
        "Every trial failed on 'iris': no curve. The first, on iris (error): ValueError: <no> luck"
        in output
    )
