import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("CLUSTUNE_SHARED")
    if not folder:
        pytest.skip("set CLUSTUNE_SHARED to the folder of reference data")
    return Path(folder)


class Project:
    """A user's folder, in which studies run through the real command."""

    def __init__(self, folder):
        self.folder = folder
        self.study = folder / "study.yaml"
        self.results = folder / "results" / "test"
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
        return [str(Path(sys.executable).with_name("clustune")), *map(str, arguments)]

    def call(self, *arguments, ok=True, **options):
        done = subprocess.run(
            self.command(*arguments),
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

    def table(self, name):
        frame = pd.read_parquet(self.results / f"{name}.parquet")
        return frame.drop(columns="seconds", errors="ignore")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
