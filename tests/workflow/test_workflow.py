import re
import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
from conftest import ROOT, Project, split
from sklearn.datasets import load_iris

from clustune import evaluate

SEARCH = {
    "methods": ["mbkm", "hac-gold"],
    "random": {"trials": 8},
    "bayes": {"seeds": 1, "initial": 3, "steps": 2},
}


def test_a_study_gives_every_output_and_the_same_tables_at_any_cores(project, tmp_path_factory):
    project.write(**SEARCH).run("--cores", 2)
    expected = {f"figure{n}.{kind}" for n in (1, 2, 3) for kind in ("pdf", "png")}
    expected |= {"table2.csv", "table2.md", "table2.tex", "scores.csv", "scores.tex"}
    assert expected <= {path.name for path in project.results.iterdir()}
    assert project.table("agreement").agrees.all()
    assert "Nothing to be done" in project.run()
    project.run("--report", "snakemake.html")
    assert "fANOVA" in (project.folder / "snakemake.html").read_text()

    serial = Project(tmp_path_factory.mktemp("serial")).write(**SEARCH)
    serial.tables_only("--cores", 1)
    project.assert_same_tables(serial)
    in_memory = evaluate(*load_iris(return_X_y=True), name="iris", **SEARCH)
    for name in ("trials", "curves", "importance"):
        table = project.table(name)
        pd.testing.assert_frame_equal(table, getattr(in_memory, name)[table.columns])


def test_a_typo_gets_no_traceback(project):
    output = project.write(sead=1).run(ok=False)
    assert "unknown key 'sead'; did you mean 'seed'?" in output
    assert "Traceback" not in output


def test_a_run_without_a_shared_disk_is_refused(project):
    said = project.write().run("--shared-fs-usage", "persistence", ok=False)
    assert "clustune: a study needs a disk that all its jobs share" in said


def test_a_configfile_inherits_nothing_from_the_quickstart(project):
    (project.folder / "config.yaml").write_bytes((ROOT / "config.yaml").read_bytes())
    project.study.write_text(
        "name: s\ndatasets: [iris, wine]\nmethods: [hac]\nbayes: {seeds_on: {wine: 2}}"
    )
    command = [sys.executable, "-m", "snakemake", "-ns", ROOT / "Snakefile", "--configfile"]
    output = subprocess.check_output([*command, project.study], cwd=project.folder, text=True)
    assert sorted(re.findall(r"output: .*/bayes-(.*).json", output)) == ["2x10+50", "5x10+50"]


def test_scores_agree_with_the_authors(project, shared):
    datasets = ["wdbc", "kc2", "ilpd", "credit-g"]
    project.defaults["mirror"] = str(shared / "data")
    authors = pd.read_csv(shared / "reference/authors_trials.csv.gz").groupby(["dataset", "method"])

    project.write(datasets=datasets, methods=["hac-gold"], preprocess=["standardize"]).tables_only()
    for key, ours in project.table("trials").groupby(["dataset", "method"]):
        gaps = np.abs(ours.score.to_numpy()[:, None] - authors.get_group(key).ari.to_numpy())
        assert len(ours) == 7
        assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-5

    project.write(datasets=datasets, methods=["dbscan", "hdbscan"], random={"trials": 125})
    project.tables_only()
    for key, ours in project.table("trials").groupby(["dataset", "method"]):
        theirs = authors.get_group(key).ari
        assert abs(ours.score.mean() - theirs.mean()) < 3 * np.hypot(ours.score.sem(), theirs.sem())


def test_a_job_that_cannot_fit_is_refused_with_its_figure(project):
    output = project.write(methods=["hac"]).run("--resources", "mem_mb=300", ok=False)
    assert "hac on 150 rows needs 500 MB of memory and has 300" in output


def test_planning_loads_no_numerical_library(project):
    project.write(methods=["mbkm", "hac", "birch", "dbscan", "hdbscan"], portfolio={"tries": 3})
    code = """
import sys
from itertools import product
from pathlib import Path
from clustune.config.code import check_code
from clustune.config.loading import load_study
from clustune.workflow.published import Plan, published_settings
check_code(study := load_study([Path("study.yaml")]))
published_settings(Plan(study))
print(*{"numpy", "pandas", "scipy", "sklearn", "numba"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=project.folder) == b"\n"


def test_the_docs_show_the_rule_graph(project):
    project.write(
        datasets=["wdbc", "ag_news-static"],
        methods=["hac", split()],
        metric=["ari", "ami"],
        bayes={},
        baseline=str(ROOT / "results/reproduction"),
    )
    dot = project.run("--rulegraph", "dot")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    page = (ROOT / "docs/architecture.md").read_text()
    drawn = {
        (a, b)
        for left, right in re.findall(r"^  (.+) --> (.+)$", page, re.M)
        for a, b in product(left.split(" & "), right.split(" & "))
    }
    # Its one built-in method is borrowed, and not gold; and its datasets have labels.
    unseen = {"prepare", "verify", "figure3", "pick"}
    assert all(unseen & set(edge) for edge in drawn - edges)
    assert {name for edge in drawn for name in edge} == {*names.values(), *unseen} - {"all"}
