"""The names that users type. A later release may add to them."""

import inspect
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, split

import clustune
from released.archives import unpack
from released.pins import METHODS, blobs


def tuned_clustering(
    n_clusters=None, *, noise=False, encoder=None, n_jobs=-1, verbose=None, random_state=0
):
    """Only its signature counts."""


RELEASED = {
    "TunedClustering": tuned_clustering,
    "evaluate": lambda X, y=None, methods=None, *, name="data", **settings: None,
    "expected_max": lambda scores, t: None,
    "expected_selected": lambda scores, criterion, t: None,
    "importance": lambda params, scores, space: None,
    "prepare": lambda algorithm, X, engine="fast": None,
    "read_dataset": lambda path, label=None, **options: None,
}
READING = "--decimal --header --sheet --layer --totals --transpose --no-transpose"
FLAGS = {
    "cluster": f"{READING} --clusters --label --labels --missing-labels --text --features --drop "
    "--categories --encoder --noise --name --seed --cores",
    "assign": f"{READING} --alternative --cores",
    "evaluate": "--label --features --drop --categories --text --encoder --missing --decimal "
    "--header --sheet --trials --cores",
    "init": "",
    "check": "",
    "run": "",
    "redraw": "",
    "clean": "-n --dry-run",
}
CELLS = {"name": "cells", "path": "cells.csv", "label": "type"}
TEXTS = CELLS | {"name": "texts", "text": ["x0", "x1"], "encoder": "./encoder"}


@pytest.fixture
def project(tmp_path):
    """With a file, a plugin and results in it."""
    (tmp_path / "encoder").mkdir()
    return unpack("clone", tmp_path)


@pytest.mark.parametrize("name", RELEASED)
def test_a_function_takes_its_released_arguments(name):
    assert name in clustune.__all__
    now = inspect.signature(getattr(clustune, name)).parameters
    released = inspect.signature(RELEASED[name]).parameters
    for place, old in enumerate(released.values()):
        if old.kind is old.VAR_KEYWORD:
            assert any(new.kind is old.kind for new in now.values())
            continue
        assert now[old.name].default == old.default
        assert now[old.name].kind in (old.kind, old.POSITIONAL_OR_KEYWORD)
        assert old.kind is old.KEYWORD_ONLY or list(now)[place] == old.name
    for new in (now[added] for added in now.keys() - released.keys()):
        assert new.default is not new.empty or new.kind in (new.VAR_KEYWORD, new.VAR_POSITIONAL)


def test_the_functions_return_what_they_did(project):
    # The pairs of 1, 2 and 4 have the maxima 2, 4 and 4, and the minima 1, 1 and 2.
    assert clustune.expected_max([1, 2, 4], 2) == pytest.approx(10 / 3)
    assert list(clustune.expected_max([1, 2, 4], np.array([1, 3]))) == pytest.approx([7 / 3, 4])
    assert clustune.expected_selected([1, 2, 4], [3, 2, 1], 2) == pytest.approx(4 / 3)

    params = pd.DataFrame(np.random.default_rng(0).random((3000, 2)), columns=["a", "b"])
    shares = clustune.importance(params, params.a, {name: {"float": [0, 1]} for name in "ab"})
    assert {"parameters", "share", "spread", "r2"} <= set(shares)
    found = dict(zip(shares.parameters, shares.share, strict=True))
    assert found == pytest.approx({"a": 1, "b": 0, "a:b": 0}, abs=0.02)

    data = clustune.read_dataset(project.folder / "cells.csv", "type", drop=["x4"])
    frame = pd.read_csv(project.folder / "cells.csv")
    np.testing.assert_allclose(data.X, frame[["x0", "x1", "x2", "x3"]])
    assert list(data.y) == list(frame.type)
    assert all(isinstance(note, str) for note in data.notes)

    for engine in ("fast", "library"):
        prepared = clustune.prepare("dbscan", [[1, 0], [2, 0], [0, 1]], engine=engine)
        assert list(prepared.cluster(eps=0.2, min_samples=2)) == [0, 0, -1]


def test_the_default_methods_are_the_papers_eight_in_order():
    result = clustune.evaluate(*blobs(0, 120, 4), random={"trials": 2}, bayes={"seeds": 0})
    for table in (result.trials, result.curves, result.importance):
        assert list(table.method.unique()) == METHODS
        assert set(table.dataset) == {"data"}
    assert len(result.plot().axes[0].lines) == len(METHODS)


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_has_its_released_flags(project, command):
    offered = re.findall(r"(?<![\w-])--?[a-z][\w-]*", project.call(command, "--help"))
    assert set(FLAGS[command].split()) <= set(offered)


def test_evaluate_takes_the_released_values(project):
    for values in (
        "--features a b --drop c d --categories e f --missing impute --decimal , --header false",
        "--text a b --encoder m --missing drop --decimal . --header true --sheet s --label y",
    ):
        arguments = ["absent.csv", *values.split(), "--trials", 5, "--cores", "all"]
        output = project.call("evaluate", *arguments, ok=False)
        assert "absent.csv" in output and "usage:" not in output


def test_version_init_and_a_dry_clean(project):
    assert project.call("--version") == f"clustune {version('clustune')}\n"
    project.study.unlink()
    project.call("init")
    assert "executor: slurm" in (project.folder / "slurm/config.yaml").read_text()
    assert "study.yaml is ready to run" in project.call("check", "study.yaml")

    project.results.rename(project.folder / "elsewhere")
    before = set(project.folder.rglob("*.journal"))
    assert "results/.store/journals/" in project.call("clean", "-n")
    assert set(project.folder.rglob("*.journal")) == before


def test_every_key_of_a_study_is_accepted(project):
    (project.folder / "mirror").mkdir()
    frame = pd.read_csv(project.folder / "cells.csv")
    frame.drop(columns="type").to_csv(project.folder / "bare.csv", index=False, header=False)
    frame[["type"]].to_csv(project.folder / "types.csv", index=False)
    frame.assign(batch=np.arange(120) % 2).to_excel(
        project.folder / "book.xlsx", sheet_name="all", index=False
    )
    (project.folder / "own.py").write_text("def cost(X, labels):\n    return len(set(labels))\n")
    datasets = [
        CELLS,
        TEXTS,
        {"name": "bare", "path": "bare.csv", "labels": "types.csv", "header": list("abcde")}
        | {"drop": ["e"], "decimal": ".", "missing": "drop", "partial_labels": True},
        {"name": "book", "path": "book.xlsx", "sheet": "all", "label": "type", "header": True}
        | {"features": ["x0", "x1", "batch"], "categories": ["batch"], "categorical": "codes"},
        {"name": "mine", "openml": 2, "missing": "impute", "categorical": "one_hot"},
        {"name": "ag_news", "encoder": "all-MiniLM-L6-v2", "revision": "main", "missing": "refuse"},
        *["iris", "wine", "digits", "generic", "nlp", "ag_news-minilm"],
    ]
    space = {
        "n_components": {"int": ["k", "sqrt_n"]},
        "reg_covar": {"float": [1e-6, 1], "log": True},
        "covariance_type": {"choice": ["full", "diag"]},
    }
    gmm = {"name": "gmm", "algorithm": "sklearn.mixture:GaussianMixture", "space": space}
    project.defaults = {
        "name": "all",
        "datasets": datasets,
        "methods": [*METHODS, split(), gmm | {"fixed": {"max_iter": "n"}}],
        "preprocess": ["standardize", "unit_norm"],
        "metric": "ari",
        "seed": 1,
        "random": {"trials": 5, "max_t": 4},
        "bayes": {"seeds": 2, "seeds_on": {"letter": 1}, "initial": 3, "steps": 2},
        "portfolio": {"tries": 10},
        "baseline": "results/test",
        "engine": "library",
        "limits": {"seconds": 60, "memory_mb": 2000},
        "keep_partitions": False,
        "relative_paths": True,
        "fresh": "again",
        "mirror": "mirror",
        "allow_missing": True,
        "network": {"timeout": 5, "retries": 0, "openml_server": "http://127.0.0.1:9/api"},
        "importance": {"trials": "random", "backend": "fanova"},
        "selection": {"indices": ["dbcv", "own.py:cost"], "labels": [10], "rows": 100},
        "comparison": {"budgets": [1, 4]},
        "figures": {
            "marginals": "iris",
            "suites": {"Paper": ["generic"], "Mine": ["cells"]},
            "suite_band": 0.9,
            "panels": ["iris", "wdbc"],
            "gold": "wine",
            "table": ["cells"],
            "colors": {"gmm": "#0072B2"},
            "labels": {"gmm": "GMM", "cells": "Cells"},
        },
    }
    output = project.write().call("check", project.study)
    for line in ("bare: 120 rows, 4 features", "book: 120 rows, 3 features", "texts: 120 texts"):
        assert line in output

    # The baseline allows no other metric or preprocessing.
    del project.defaults["baseline"]
    metric = {"function": "own.py:cost", "needs_labels": False, "direction": "minimize"}
    steps = ["standardize", {"pca": 2}, {"subsample": 100}]
    project.write(metric=metric | {"floor": 100, "name": "Cost"}, preprocess=steps)
    assert "cells: 100 rows, 2 features" in project.call("check", project.study)


def test_download_is_a_target_of_snakemake_and_makes_no_trial(project):
    project.write(name="other", datasets=["wine"], methods=[split()])
    snakemake = [Path(sys.executable).with_name("snakemake"), "-s", ROOT / "Snakefile", "-c1"]
    subprocess.run(
        [*snakemake, "download", "--configfile", project.study], cwd=project.folder, check=True
    )
    assert list(project.folder.glob("results/.store/fetch/wine*"))
    assert project.take_calls() == []


def test_the_documented_rules_take_resources(project):
    minutes = {"embed": 61, "random_search": 62, "bayes_search": 63}
    resources = [f"{rule}:runtime={value}" for rule, value in minutes.items()]
    project.write(name="other", datasets=[TEXTS], bayes={"seeds": 1})
    # Snakemake ignores a rule that it does not know, so look for the values in the jobs.
    output = project.run("-n", "-p", "--set-resources", *resources)
    for rule, value in minutes.items():
        assert re.search(rf"rule {rule}:\n( .*\n)* +resources: .*runtime={value}\b", output), output
