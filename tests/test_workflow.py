import subprocess
import sys

import numpy as np
import pandas as pd
from conftest import ROOT, Project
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
    expected |= {"table2.csv", "table2.md", "table2.tex"}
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


def test_a_configfile_inherits_nothing_from_the_quickstart(project):
    (project.folder / "config.yaml").write_bytes((ROOT / "config.yaml").read_bytes())
    project.study.write_text(
        "name: s\ndatasets: [iris, wine]\nmethods: [hac]\nbayes: {seeds_on: {wine: 2}}"
    )
    command = [sys.executable, "-m", "snakemake", "-ns", ROOT / "Snakefile", "--configfile"]
    output = subprocess.check_output([*command, project.study], cwd=project.folder, text=True)
    assert ["bayes_search", "7"] in [line.split() for line in output.splitlines()]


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
