"""What runs after each kind of change, counted in real calls of the algorithm."""

import json
import shutil

import pandas as pd
import pytest
from conftest import COUNTING, Project, split
from sklearn.datasets import load_iris

BAYES = {"seeds": 1, "initial": 3, "steps": 2}


def calls_after(project, **changes):
    project.defaults |= changes
    project.write().tables_only()
    return len(project.take_calls())


def modified(project):
    return {path.name: path.stat().st_mtime_ns for path in project.results.iterdir()}


def test_a_change_of_looks_redraws_that_figure_only(project):
    project.write(datasets=["iris", "wine"], methods=[split()]).run()
    assert len(project.take_calls()) == 16
    before = modified(project)
    (project.folder / "counting.py").touch()
    assert "Nothing to be done" in project.run()
    project.write(datasets=["iris", "wine"], methods=[split()], figures={"panels": "wine"}).run()
    assert modified(project).items() - before.items() == {
        (name, modified(project)[name])
        for name in ("figure2.pdf", "figure2.png", "cost.pdf", "cost.png")
    }
    assert not project.take_calls()


def test_a_larger_study_runs_only_what_is_new_and_equals_a_clean_run(project):
    assert calls_after(project, methods=[split()], bayes=BAYES) == 8 + 5
    more = BAYES | {"steps": 3, "seeds": 2}
    assert calls_after(project, random={"trials": 11}, bayes=more) == 3 + 1 + 6 - repeats(project)
    clean = Project(project.folder / "clean").write(**project.defaults)
    clean.tables_only()
    project.assert_same_tables(clean)
    assert calls_after(project, methods=[split(), split("other")], bayes={"seeds": 0}) == 11
    assert calls_after(project, datasets=["iris", "wine"]) == 22


def repeats(project):
    """Settings that two searches both chose, such as a bound, run once."""
    return project.table("trials").params.duplicated().sum()


def test_no_stale_score_is_reused(project):
    frame, path = load_iris(as_frame=True).frame, project.folder / "flowers.csv"
    frame.to_csv(path, index=False)
    datasets = [{"name": "flowers", "path": "flowers.csv", "label": "target"}]
    assert calls_after(project, datasets=datasets, methods=[split(), split("other")]) == 16
    assert calls_after(project, methods=[split(high=0.4), split("other")]) == 8

    before = project.table("trials")
    (project.folder / "counting.py").write_text(COUNTING.replace("X[:, 0]", "X[:, 1]"))
    assert calls_after(project) == 16
    assert not project.table("trials").score.equals(before.score)

    frame.iloc[0, 0] += 1
    frame.to_csv(path, index=False)
    assert calls_after(project) == 16
    provenance = json.loads((project.results / "provenance.json").read_text())
    assert list(provenance["datasets"]["flowers"]["files"]) == [str(path)]
    assert (provenance["config"]["seed"], provenance["format"]) == (0, 1)


@pytest.mark.parametrize("keep, calls", [(True, 0), (False, 8)])
def test_another_metric_scores_the_kept_partitions(project, keep, calls):
    calls_after(project, methods=[split()], keep_partitions=keep)
    before = project.table("trials")
    assert calls_after(project, metric="nmi") == calls
    after = project.table("trials")
    pd.testing.assert_series_equal(after.partition, before.partition)
    assert not after.score.equals(before.score)


def test_studies_share_work_until_it_is_cleaned_or_declared_fresh(project):
    calls_after(project, methods=[split()])
    project.write(name="second", datasets=["iris", "wine"]).run("results/second/trials.parquet")
    assert {call.split()[0] for call in project.take_calls()} == {"178"}

    (project.results.parent / "second").rename(project.folder / "moved")
    project.call("clean")
    store = project.results.parent / ".store"
    assert (len([*store.glob("journals/*")]), [*store.glob("*/wine-*")]) == (1, [])
    assert "Nothing to be done" in project.write().tables_only()
    assert calls_after(project, fresh="again") == 8


def test_a_forced_run_repeats_no_trial_and_fresh_repeats_one_methods(project):
    assert calls_after(project, methods=[split(), split("other")]) == 16
    project.tables_only("--forceall")
    assert not project.take_calls()
    assert calls_after(project, methods=[split(), split("other") | {"fresh": "again"}]) == 8


def test_a_change_to_one_method_of_a_batch_repeats_no_work_on_the_others(project):
    def kept():
        paths = (project.results.parent / ".store/datasets").glob("*/*/*.json")
        return {
            p: p.stat().st_mtime_ns
            for p in paths
            if "-and-others" not in str(p) and "dbscan-" in str(p)
        }

    narrow = {"name": "hac", "space": {"n_clusters": {"int": [2, 9]}}}
    project.write(methods=["dbscan", "hac"], bayes=BAYES).run("results/test/summary.txt")
    before, trials = kept(), project.table("trials")
    project.write(methods=["dbscan", narrow], bayes=BAYES).run("results/test/summary.txt")
    assert len(before) == 2 and kept() == before  # its Bayesian search, and its assessment
    for method, same in (("dbscan", True), ("hac", False)):
        old, new = (t[t.method == method] for t in (trials, project.table("trials")))
        assert old.equals(new) == same


def test_tables_that_came_without_their_store_do_not_stand_in_for_a_run(project):
    project.write(methods=[split()]).run("tables")
    calls, trials = project.take_calls(), project.table("trials")
    assert len(calls) == 8
    assert not (project.results / "report.html").exists()

    # As in a clone, which has the tables alone.
    for folder in ("results/.store", ".snakemake"):
        shutil.rmtree(project.folder / folder)
    project.run("tables")
    assert sorted(project.take_calls()) == sorted(calls)
    assert list(project.table("trials").score) == list(trials.score)
