import json
import re
import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import warm
from conftest import PROGRAM, ROOT, Project, split
from jsonschema import Draft202012Validator
from sklearn.datasets import load_iris

from clustune import evaluate
from clustune.config.loading import read_yaml
from clustune.config.schema import study_schema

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
    page = (project.folder / "snakemake.html").read_text()
    for words in ("fANOVA", "each suite of datasets", "(dashed)", "mean ranks", "against seconds"):
        assert words in page

    serial = Project(tmp_path_factory.mktemp("serial")).write(**SEARCH)
    serial.program = PROGRAM  # New processes must give what the warm Python gives.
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
    command = warm.command("snakemake", "-ns", ROOT / "Snakefile", "--configfile")
    output = subprocess.check_output([*command, project.study], cwd=project.folder, text=True)
    assert sorted(re.findall(r"output: .*/bayes-(.*).json", output)) == [
        "2x10+50-lean",
        "5x10+50-lean",
    ]


MODULES = """
module first:
    snakefile: "{snakefile}"
    config: {{"name": "one", "datasets": ["iris"], "methods": "hac-gold", "bayes": {{"seeds": 0}}}}

module second:
    snakefile: "{snakefile}"
    config: {{"study": "study.yaml"}}

use rule * from first as first_*
use rule * from second as second_*

rule mine:
    default_target: True
    input: "results/one/table2.csv", "results/test/table2.csv"
    output: "both.csv"
    shell: "cat {{input}} > {{output}}"
"""


def test_two_studies_run_as_modules_of_a_users_workflow(project):
    project.write(methods=[split()])
    (project.folder / "Snakefile").write_text(MODULES.format(snakefile=ROOT / "Snakefile"))
    subprocess.run(warm.command("snakemake", "-c2"), cwd=project.folder, check=True)
    both = (project.folder / "both.csv").read_text()
    assert "HAC" in both and "split" in both
    assert len(project.take_calls()) == 8


def test_a_configfile_is_read_as_people_mean_it(project):
    project.study.write_text(
        "name: no\ndatasets: [iris]\nmethods: [{name: dbscan, space: {eps: {float: [1e-6, 1]}}}]"
    )
    command = warm.command("snakemake", "-ns", ROOT / "Snakefile", "--configfile")
    command += [project.study, "--config", "random={trials: 7}"]
    output = subprocess.check_output(command, cwd=project.folder, text=True)
    assert "results/no/table2.csv" in output and "/random-7+0.json" in output
    assert "/random-9+0.json" in project.run("-n", "--config", "random={trials: 9}")


def test_the_schema_is_current_and_takes_the_studies_and_refuses_a_typo():
    text = (ROOT / "workflow/schemas/study.schema.json").read_text()
    assert text == study_schema(), "run `make schema`"
    validator = Draft202012Validator(json.loads(text))
    for path in [
        ROOT / "config.yaml",
        *ROOT.glob("studies/*.yaml"),
        *ROOT.glob("src/*/cli/*.yaml"),
    ]:
        validator.validate(read_yaml(path))
    assert not validator.is_valid({"name": "a", "datasets": ["iris"], "random": {"trails": 1}})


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
from pathlib import Path
from clustune.config.code import check_code
from clustune.config.loading import load_study
from clustune.workflow import progress, resources
from clustune.workflow.plan import Plan
plan = Plan(study := load_study([Path("study.yaml")]))
check_code(study, plan.baselines.unborrowed())
plan.provenance()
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
    # Its one built-in method is borrowed, its datasets have labels, and its forest is ours.
    unseen = {"prepare", "verify", "pick", "fanova", "environment"}
    assert all(unseen & set(edge) for edge in drawn - edges)
    assert {name for edge in drawn for name in edge} == {*names.values(), *unseen} - {"all"}
