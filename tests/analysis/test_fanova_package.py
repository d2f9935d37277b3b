"""The script that runs the fanova package, under the Python that CLUSTUNE_FANOVA_PYTHON names."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import pandas as pd
import pytest

from clustune.config.study import Importance
from clustune.core.space import Sizes, parse_space
from clustune.experiment.analyses import Analyses
from clustune.search.draws import draws
from clustune.storage.tables import read_table, table, write_table

SCRIPT = Path(__file__).parents[2] / "workflow/scripts/fanova_package.py"
PYTHON = os.environ.get("CLUSTUNE_FANOVA_PYTHON")
needs_package = pytest.mark.skipif(
    not PYTHON, reason="set CLUSTUNE_FANOVA_PYTHON to a Python that has envs/fanova.yaml"
)
LAUNCH = """
import runpy, sys
from types import SimpleNamespace as Names
sys.modules["clustune"] = None  # Importing it fails, even where it is installed.
files = {"input": Names(trials="trials"), "output": Names(importance="out"), "log": ["log"]}
job = Names(**files, params=Names(seed=0, pairs=True))
runpy.run_path(sys.argv[1], {"snakemake": job}, "__main__")
"""
UNIT = {"float": [0, 1]}
# Each method's space, and its score.
METHODS = {
    "sum": (
        {"x": UNIT, "kind": {"choice": ["c", "a", "b"]}, "idle": UNIT, "one": {"int": [3, 3]}},
        lambda p: p["x"] + 0.5 * (p["kind"] == "a"),
    ),
    "ridge": ({"a": UNIT, "b": UNIT}, lambda p: float(abs(p["a"] - 0.3 - 0.2 * p["b"]) < 0.1)),
    "single": ({"size": {"int": [1, 1000], "log": True}}, lambda p: 1e-12 * p["size"]),
    "constant": ({"a": UNIT, "one": {"choice": ["only"]}}, lambda p: 0.1),
}


class Stated:
    """As much of a method as the analyses use."""

    def __init__(self, name):
        self.name = name

    def resolve(self, sizes):
        return parse_space(METHODS[self.name][0]), {}


def analyses(methods):
    rows = [
        {"method": name, "params": json.dumps(params), "score": METHODS[name][1](params)}
        for name in methods
        for params in islice(draws(parse_space(METHODS[name][0]), 0), 150)
    ]
    trials = pd.DataFrame(rows, columns=["method", "params", "score"])
    return Analyses(
        trials.assign(dataset="d", search="random"), [*map(Stated, methods)], Sizes(9, 2)
    )


def run(python, folder):
    command = [python, "-c", LAUNCH, SCRIPT]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def by_package(folder, methods):
    write_table(folder / "trials", analyses(methods).encoded_trials(Importance(), 0))
    done = run(PYTHON, folder)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", ""), (folder / "log").read_text()
    return read_table(folder / "out")


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return by_package(tmp_path_factory.mktemp("package"), METHODS)


@needs_package
def test_a_known_function(found):
    shares = found.set_index(["method", "parameters"]).share
    known = dict.fromkeys(shares["sum"].index, 0) | {"x": 0.6, "kind": 0.4}  # 1/12 and 1/18
    assert shares["sum"].to_dict() == pytest.approx(known, abs=0.05)
    assert shares["sum", "one"] == shares["sum", "one:x"] == 0
    assert shares["single", "size"] == pytest.approx(1)
    assert list(shares["constant"].isna()) == [True] * 3
    assert found.r2.isna().all()


@needs_package
def test_our_forest_agrees(found):
    ours = analyses(METHODS).importance(Importance(), 0)[0]
    assert found.dtypes.equals(ours.dtypes)
    pd.testing.assert_frame_equal(found.drop(columns="r2"), ours.drop(columns="r2"), atol=0.05)


@needs_package
def test_no_trials_give_no_rows(tmp_path):
    pd.testing.assert_frame_equal(by_package(tmp_path, []), table("importance", []))


@needs_package
def test_an_error_goes_to_the_log(tmp_path):
    (tmp_path / "trials").write_text("not a table")
    done = run(PYTHON, tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert "Parquet" in (tmp_path / "log").read_text()


def test_a_missing_dataset_is_passed_on(tmp_path):
    (tmp_path / "trials").write_text("clustune-missing: no such file")
    assert run(sys.executable, tmp_path).returncode == 0
    assert (tmp_path / "out").read_text() == "clustune-missing: no such file"


@pytest.mark.skipif(find_spec("fanova") is not None, reason="this Python has the package")
def test_without_the_package_one_line_says_what_to_do(tmp_path):
    write_table(tmp_path / "trials", analyses(["constant"]).encoded_trials(Importance(), 0))
    done = run(sys.executable, tmp_path)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.startswith("clustune: the fanova package is not installed; run with --sdm conda")
