"""What a person sees during a run: its progress, and Ctrl-C."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from conftest import ROOT, split

from clustune.config.loading import load_study
from clustune.core.dataset import Dataset
from clustune.storage.arrays import write_dataset
from clustune.workflow.plan import Plan
from clustune.workflow.progress import Counter, Estimate, Progress, count_trials

BOTH = ["iris", "wine"]
LINE = "clustune: interrupted; the same command resumes from here"


@pytest.mark.parametrize("how", ["run", "starting", "check", "evaluate", "snakemake"])
def test_ctrl_c_gives_one_line(project, how):
    project.write(methods=[split(pause=600)])
    (project.folder / "a.csv").write_text(
        "x,y\n" + "".join(f"{n}.5,{n % 7}.1\n" for n in range(40))
    )
    plain = [sys.executable, "-m", "snakemake", "-c1", "-s", ROOT / "Snakefile"]
    command, sign = {
        "run": (project.command("run", project.study), "calls.txt"),
        "starting": (project.command("run", project.study), None),
        "check": (project.command("check", project.study), "calls.txt"),
        "evaluate": (project.command("evaluate", "a.csv"), "results/.store/logs"),
        "snakemake": ([*plain, "--configfile", project.study], "results/.store/run.lock"),
    }[how]
    with subprocess.Popen(
        command,
        cwd=project.folder,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        process = psutil.Process(run.pid)
        while run.poll() is None and not (
            (project.folder / sign).exists() if sign else "snakemake" in process.cmdline()
        ):
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGINT)
        try:
            said = run.communicate(timeout=30)[1]
        finally:
            run.kill()
    assert (run.returncode, said.count(LINE), said.splitlines()[-1]) == (130, 1, LINE), said
    assert "Traceback" not in said


def job(rule, **wildcards):
    path = f"{wildcards['dataset']}/batch/{rule}.json"
    return SimpleNamespace(name=rule, wildcards=wildcards, output=[path])


def test_the_line_counts_trials_up_to_the_size_of_a_space_and_names_the_jobs(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    plan = Plan(load_study([project.write(methods=["hac-gold"]).study]))
    gold = plan.names.settings(plan.batches[0])
    assert count_trials(gold | {"trials": 250, "tries": 0}) == 7
    assert count_trials(gold | {"seeds": 5, "initial": 10, "steps": 50}) == 5 * 7

    plan = Plan(load_study([project.write(methods=["hac", "dbscan"], datasets=BOTH).study]))
    iris, wine = (job("random_search", **b, trials="250", tries="0") for b in plan.batches)
    progress, running = Progress(plan.names), []
    progress.start([iris], running)
    progress.finish()
    assert progress.line(0) == "waiting for a job to start"
    running.append(job("normalize", dataset=iris.wildcards["dataset"]))
    assert progress.line(0) == "normalize on iris"

    # On 150 rows, hac has 7 linkages for each of 2 to 13 clusters.
    write_dataset(Path(iris.wildcards["dataset"], "matrix.npz"), Dataset(np.zeros((150, 4))))
    Counter(Path(iris.output[0])).add()
    running[:] = iris, wine
    assert progress.line(0) == f"1 of {7 * 12 + 250} trials; random_search on 2 datasets"


def test_a_failed_job_gives_its_cause_and_its_log_and_no_traceback(project):
    (project.folder / "a.csv").write_text("x,y,z\n1,2,a\n3,4,b\n")
    said = project.write(datasets=[{"name": "a", "path": "a.csv", "label": "w"}]).run(ok=False)
    cause, job = (line for line in said.splitlines() if line.startswith("clustune: "))
    assert "'w'" in cause
    assert "Traceback" in (project.folder / job.split("log: ")[1].rstrip(")")).read_text()
    assert not any(word in said for word in ("Traceback", "CalledProcessError", "wildcards"))


def shown(fractions):
    estimate = Estimate()
    return [estimate.seconds_left(now, fraction) for now, fraction in enumerate(fractions)]


def test_the_estimate_waits_for_evidence_and_ignores_a_slow_start():
    left = shown([0] * 60 + [0.5 + n / 200 for n in range(100)])  # Half came from the journal.
    assert set(left[:70]) == {None}
    assert left[70:] == pytest.approx(range(90, 0, -1))


def test_an_estimate_that_the_pace_belies_is_withdrawn_and_never_stands_still():
    left = shown([n / 120 for n in range(30)] + [0.25 + n / 1000 for n in range(85)])
    numbers = [seconds for seconds in left if seconds]
    assert left[-1] is None and numbers == sorted(set(numbers), reverse=True)


def test_no_job_that_is_being_started_outlives_ctrl_c_however_often_pressed():
    script = """
import os, signal, subprocess, sys, threading, time
from clustune.workflow import interrupt

JOB = '''
import sys, time
time.sleep(20)
print("late", file=sys.stderr)
'''

def start_jobs():
    while True:
        subprocess.Popen([sys.executable, "-c", JOB], stderr=terminal)
        time.sleep(0.01)

terminal = os.dup(2)
signal.signal(signal.SIGINT, signal.default_int_handler)
interrupt.end_at_once()
threading.Thread(target=start_jobs).start()
time.sleep(0.05)

def press_again_and_again():
    while True:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.001)

threading.Thread(target=press_again_and_again).start()
time.sleep(60)
"""
    run = subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (130, LINE + "\n")
