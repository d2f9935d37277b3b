import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import warm
import yaml
from hypothesis import settings
from joblib import cpu_count

from clustune.core.garbage import collect_seldom

ROOT = Path(__file__).parents[1]
PROGRAM = Path(sys.executable).with_name("clustune")
QUICK_POLLING = ["--seconds-between-status-checks", 1]
QUICK_POLLING += ["--slurm-init-seconds-before-status-checks", 1]
needs_slurm = pytest.mark.skipif(
    not shutil.which("slurmctld") or os.geteuid() != 0, reason="takes root and Slurm's daemons"
)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Tests run side by side, so a library's idle threads must sleep, and not spin.
os.environ.update(OMP_WAIT_POLICY="passive", OPENBLAS_THREAD_TIMEOUT="4")
collect_seldom()


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test of a study spends much of its time waiting."""
    return cpu_count() + 1


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("cli", "released", "workflow"))


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("CLUSTUNE_SHARED")
    if not folder:
        pytest.skip("set CLUSTUNE_SHARED to the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command's output. It runs in this process, which loads the libraries once."""
    from clustune.cli import main

    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["clustune", *map(str, arguments)])
        main()
        said, call.errors = capsys.readouterr()
        return said

    return call


# Appends a line to calls.txt for each real call.
COUNTING = """
import time

def split(X, at, pause=0):
    with open("calls.txt", "a") as file:
        print(len(X), at, file=file)
    time.sleep(pause)
    return X[:, 0] > at
"""


HOG = """
import time
import numpy as np

def hog(X, mb):
    with open("hogs.txt", "a") as file:
        print(mb, file=file)
    held = np.ones(mb * 125_000)
    time.sleep(0.3 * bool(mb))
    return X[:, 0] > 0
"""


def hog(project):
    """A method with two settings, of which one takes 800 MB. It lists its calls in hogs.txt."""
    (project.folder / "hog.py").write_text(HOG)
    return {"name": "hog", "algorithm": "hog.py:hog", "space": {"mb": {"choice": [0, 800]}}}


def split(name="split", high=0.5, **fixed):
    space = {"at": {"float": [-0.5, high]}}
    return {"name": name, "algorithm": "counting.py:split", "space": space, "fixed": fixed}


class Project:
    """A user's folder, in which studies run through the real command.

    `call` starts it in the warm Python, unless it is given a `program` of its own.
    """

    def __init__(self, folder):
        self.folder = folder
        self.program = None
        self.study = folder / "study.yaml"
        self.results = folder / "results" / "test"
        folder.mkdir(exist_ok=True)
        (folder / "counting.py").write_text(COUNTING)
        self.defaults = {
            "name": "test",
            "datasets": ["iris"],
            "methods": ["dbscan"],
            "random": {"trials": 8},
            "bayes": {"seeds": 0},
        }

    def write(self, **changes):
        self.study.write_text(yaml.safe_dump(self.defaults | changes), encoding="utf-8")
        return self

    def command(self, *arguments):
        """For a new process, as a user would start it."""
        return [str(self.program or PROGRAM), *map(str, arguments)]

    def call(self, *arguments, ok=True, **options):
        done = subprocess.run(
            self.command(*arguments) if self.program else warm.command("clustune", *arguments),
            cwd=self.folder,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=600,
            **options,
        )
        assert (done.returncode == 0) == ok, done.stdout
        return done.stdout

    def run(self, *arguments, **options):
        return self.call("run", self.study, *arguments, **options)

    def tables_only(self, *arguments, **options):
        return self.run("results/test/trials.parquet", *arguments, **options)

    def take_calls(self):
        """The counting plugin's calls since this was last asked."""
        path = self.folder / "calls.txt"
        calls = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return calls

    def assert_same_tables(self, other):
        for name in ("trials", "curves", "importance"):
            pd.testing.assert_frame_equal(self.table(name), other.table(name), check_exact=True)

    def table(self, name):
        frame = pd.read_parquet(self.results / f"{name}.parquet")
        return frame.drop(columns="seconds", errors="ignore")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
