"""What a person sees during a run: its progress, and Ctrl-C."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import psutil
import pytest
from conftest import ROOT, split

from clustune.config.loading import load_study
from clustune.core.dataset import Dataset
from clustune.storage.arrays import write_dataset
from clustune.workflow.activity import Activity, Counter, activities
from clustune.workflow.plan import Plan
from clustune.workflow.progress import Estimate, Progress, Search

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


def test_the_line_says_what_is_being_built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    progress = Progress()
    progress.start([Search("a", tmp_path / "a/b/c.json", 75)])
    progress.finish()
    for script, words in {
        "normalize": "reading iris",
        "embed": "embedding iris",
        "prepare": "building an index of iris",
        "analyse": "analysing iris",
    }.items():
        with Activity("1", script, "iris").shown():
            assert progress.line(0) == words
    Counter("a").add()
    with Activity("1", "random_search", "a").shown(), Activity("2", "bayes_search", "b").shown():
        assert progress.line(0) == "1 of 75 trials; searching 2 datasets"
    with Activity("1", "figure", "").shown():
        assert activities() == ["drawing"]


def test_the_count_stops_at_the_size_of_a_space(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    budgets = {"random": {"trials": 250}, "bayes": {"seeds": 5}}
    plan = Plan(load_study([project.write(methods=["hac-gold"], **budgets).study]))
    assert [most for _, _, most in plan.searches()] == [7, 5 * 7]

    # On 150 rows, hac has 7 linkages for each of 2 to 13 clusters.
    plan = Plan(load_study([project.write(methods=["hac", "dbscan"], **budgets).study]))
    _, job, most = next(plan.searches())
    progress = Progress()
    progress.start(
        [Search("a", project.folder / "a/b.json", most, partial(plan.count_trials, job))]
    )
    progress.finish()
    write_dataset(project.folder / "matrix.npz", Dataset(np.zeros((150, 4))))
    Counter("a").add()
    assert progress.line(0).startswith(f"1 of {7 * 12 + 250} trials")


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
from clustune.workflow.interrupt import run_has_ended
if not run_has_ended():
    time.sleep(2)
    print("late", file=sys.stderr)
'''
os.environ["CLUSTUNE_RUN"] = str(os.getpid())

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
