"""Limits of memory and time. tests/cli/test_installed.py has them on a real Slurm."""

import os
from collections import Counter
from itertools import product

import numpy as np
import pytest
from conftest import ROOT, hog

from clustune.config.loading import load_study
from clustune.data.sources.catalogue import CORPORA, DATASETS
from clustune.search.trials import Judge, Trials
from clustune.search.worker import Limits, Lost
from clustune.storage.journal import Journal
from clustune.workflow import resources, slurm
from clustune.workflow.machine import machine_mb
from clustune.workflow.plan import Plan


def test_a_finished_search_runs_again_only_when_memory_is_raised(project):
    def run(mb):
        return project.tables_only("--resources", f"mem_mb={mb}")

    project.write(methods=[hog(project)])
    run(600)
    assert set(project.table("trials").status) == {"ok", "memory"}
    assert "Nothing to be done" in run(600)
    run(3000)
    assert set(project.table("trials").status) == {"ok"}
    assert "Nothing to be done" in run(4000)
    assert sorted((project.folder / "hogs.txt").read_text().split()) == ["0", "800", "800"]


@pytest.mark.parametrize(
    "status, repeats", [("timeout", [0, 3]), ("memory", [0, 4]), ("crash", [0, 3, 4])]
)
def test_a_trial_is_repeated_only_under_a_higher_limit(tmp_path, monkeypatch, status, repeats):
    def lose(*_):
        tried.append(number)
        raise Lost(status, "")

    monkeypatch.setattr("clustune.search.worker.Worker.__call__", lose)
    tried = []
    # Each is a job of its own, whose file sorts before those of the earlier ones.
    for number, limits in enumerate([(5, 50), (5, 50), (4, 40), (6, 50), (5, 60), (5, 50)]):
        journal = Journal(tmp_path, str(9 - number))
        trials = Trials(
            np.ones, 1, {}, [Judge("", len, "", 0)], journal, None, False, Limits(*limits), False
        )
        assert trials.run({})["status"] == status
    assert tried == repeats


def test_a_success_is_not_hidden_by_another_jobs_failure(tmp_path):
    Journal(tmp_path, "z").add("clustering", "k", status="timeout", limits={}, attempt=1)
    Journal(tmp_path, "a").add("clustering", "k", status="ok")
    assert Journal(tmp_path).get("clustering", "k")["status"] == "ok"


@pytest.mark.parametrize(
    "line, mount, name",
    [("0:", "", "memory.max"), ("4:cpu,memory", "memory", "memory.limit_in_bytes")],
)
def test_the_limit_of_a_jobs_own_control_group_counts(tmp_path, monkeypatch, line, mount, name):
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text(f"{line}:/slurm/job_7/step_0\n")
    step = tmp_path / "sys/fs/cgroup" / mount / "slurm/job_7/step_0"
    step.mkdir(parents=True)
    (step / name).write_text("max\n")
    (step.parent / name).write_text("700000000\n")
    assert machine_mb(tmp_path) == 700
    monkeypatch.setenv("SLURM_MEM_PER_CPU", "100")
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "2")
    assert machine_mb(tmp_path) == 209
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "500")
    assert machine_mb(tmp_path) == 524


def test_partitions_limits_are_read_in_each_of_slurms_notations(tmp_path, monkeypatch):
    rows = "long 2-12:00:00\nmain* 4:30:00\ndebug 15:00\nopen infinite"
    (tmp_path / "sinfo").write_text(f"#!/bin/sh\necho '{rows}'")
    (tmp_path / "sinfo").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(slurm, "_limits", slurm._limits.__wrapped__)
    asked = [None, "long", "debug", "open", "long,main", "absent"]
    assert [*map(slurm.partition_minutes, asked)] == [270, 3600, 15, None, 270, None]


def test_the_papers_study_has_few_searches_and_each_fits_in_a_day(tmp_path, monkeypatch):
    def size_of(name):
        if corpus := DATASETS[name].get("corpus"):
            return CORPORA[corpus]["shape"][0], 768
        return DATASETS[name].get("shape", (569, 30))[:2]  # wdbc is bundled.

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(resources, "shape", size_of)
    plan, jobs = Plan(load_study([ROOT / "studies/paper.yaml"])), Counter()
    budgets = {"trials": 250}, {"seeds": 5, "initial": 10, "steps": 50, "model": "lean"}
    for wildcards, budget in product(plan.batches, budgets):
        settings = plan.names.settings(wildcards) | budget
        assert resources.searching(settings, [settings["name"]], 1).minutes <= 24 * 60
        jobs[settings["name"]] += 1
    assert jobs == {name: 2 if size_of(name)[0] <= 5000 else 16 for name in jobs}
    assert len(jobs) == 65


def test_jobs_are_chosen_only_when_one_has_ended(project):
    project.write(datasets=["iris", "wine"])
    said = project.tables_only("--cores", 1, "--verbose")
    assert 0 < said.count("Resources before job selection") <= said.count("Finished jobid")
