"""A folder that an earlier release wrote is still read, and none of its trials is made again."""

import json
import shutil

import pandas as pd
import pytest
import yaml
from conftest import Project, split

from released.archives import as_archived, claiming, unpack
from released.formats import REDRAWN, assert_figures, assert_tables, read_provenance

KINDS = ["clone", "install", "engines"]
OF_EACH_RELEASE = ["install", "engines"]  # "clone" is a larger study by the release of "install".


def clusterings(project):
    """A repeated trial has the key of the first, but not its time."""
    records = (
        json.loads(line.partition(" ")[2])
        for path in (project.folder / "results/.store/journals").rglob("*.journal")
        for line in path.read_text().splitlines()
        if line
    )
    return {(r["key"], r["seconds"]) for r in records if r["kind"] == "clustering"}


def assert_same_trials(project, stored, ignore=()):
    """On the stored columns, and with room for rounding in the scores alone."""
    order = ["dataset", "method", "search", "seed", "trial"]
    ours, theirs = (
        pd.read_parquet(p.results / "trials.parquet").sort_values(order, ignore_index=True)
        for p in (project, stored)
    )
    exact = theirs.columns.drop(["score", *ignore])
    pd.testing.assert_frame_equal(ours[exact], theirs[exact], check_exact=True)
    assert list(ours.score) == pytest.approx(list(theirs.score), abs=1e-12)


def assert_nothing_repeated(project, stored):
    assert clusterings(project) - clusterings(stored) == set()
    assert project.take_calls() == []
    assert_same_trials(project, stored)


@pytest.fixture
def stored(kind, tmp_path):
    return unpack(kind, tmp_path / "stored")


@pytest.fixture(scope="module")
def run_again(tmp_path_factory):
    """Runs an archive's study, once for all the tests that ask."""
    done = {}

    def run(kind):
        if kind not in done:
            project = unpack(kind, tmp_path_factory.mktemp(kind))
            env = as_archived(project)
            for path in project.results.glob("*.parquet"):
                if path.stem != "trials":
                    path.unlink()  # Or a table that is no longer written would go unnoticed.
            # Without kept partitions, a verdict has to cluster again to get its labels.
            if kind == "clone":
                project.run(env=env)
            else:
                project.tables_only("--forceall", env=env)
            done[kind] = project
        return done[kind]

    return run


@pytest.mark.parametrize("kind", KINDS)
def test_stored_tables_open(stored):
    assert_tables(stored.results)


@pytest.mark.parametrize("kind", ["clone", "engines"])
def test_stored_tables_are_drawn_again(kind, stored):
    ranks = stored.table("ranks")
    if kind == "clone":  # On iris these score 0.5321 and 0.5323, which its release took for no tie.
        ranks.loc[ranks.eval("t == 5 and method in ['hac', 'hdbscan']"), "rank"] = [2.25, 4.25]
    shutil.rmtree(stored.folder / "results/.store")
    (stored.folder / "cells.csv").unlink()
    (stored.results / "ranks.parquet").unlink()
    stored.call("redraw", stored.study)
    gold = any(method.endswith("-gold") for method in stored.table("trials").method)
    assert_figures(stored.results, [name for name in REDRAWN if gold or name != "figure3"])
    assert "eps" in (stored.results / "table2.md").read_text()
    pd.testing.assert_frame_equal(stored.table("ranks")[ranks.columns], ranks)


@pytest.mark.parametrize("kind", KINDS)
def test_stored_results_serve_as_a_baseline(stored, project):
    shutil.copy(stored.folder / "cells.csv", project.folder)
    shutil.copy(stored.folder / "counting.py", project.folder)
    shutil.rmtree(stored.folder / "results/.store")
    project.write(**yaml.safe_load(stored.study.read_text()), baseline=str(stored.results))
    project.tables_only()
    assert (clusterings(project), project.take_calls()) == (set(), [])
    columns = ["dataset", "method", "search", "seed", "trial", "params", "score", "partition"]
    ours, theirs = (
        set(p.table("trials").query("search != 'portfolio'")[columns].itertuples(index=False))
        for p in (project, stored)
    )
    assert ours == theirs


@pytest.mark.parametrize("kind", KINDS)
def test_cleaning_keeps_the_stored_trials(stored):
    before = clusterings(stored)
    assert before
    stored.call("clean")
    assert clusterings(stored) == before


@pytest.mark.parametrize("kind", KINDS)
def test_the_same_inputs_give_the_stored_checksums_and_trials(kind, stored, run_again):
    project = run_again(kind)
    datasets = read_provenance(project.results)["datasets"]
    for name, facts in read_provenance(stored.results)["datasets"].items():
        for key in ("files", "rows", "features", "classes", "features_checksum", "labels_checksum"):
            assert datasets[name][key] == facts[key], (name, key)
        assert datasets[name]["sketch"] == pytest.approx(facts["sketch"])
    assert_same_trials(project, stored, ignore=["seconds"])


@pytest.mark.parametrize("kind", KINDS)
def test_running_again_repeats_no_trial(kind, stored, run_again):
    assert_nothing_repeated(run_again(kind), stored)


@pytest.mark.parametrize("kind", OF_EACH_RELEASE)
def test_running_again_after_cleaning_repeats_no_trial(kind, stored, run_again, tmp_path):
    project = Project(shutil.copytree(run_again(kind).folder, tmp_path / "copy"))
    project.call("clean")
    (project.results / "trials.parquet").unlink()
    # From the journals, and not from a job's cached output.
    project.tables_only("--forceall", env=as_archived(stored))
    assert_nothing_repeated(project, stored)


@pytest.mark.parametrize("kind", ["clone"])
def test_todays_portfolios_add_their_tries_and_repeat_no_trial(stored, tmp_path):
    project = unpack("clone", tmp_path / "upgraded")
    project.tables_only("--forceall", env=as_archived(project, old_portfolios=False))
    assert clusterings(project) > clusterings(stored)
    added = clusterings(project) - clusterings(stored)
    assert not dict(added).keys() & dict(clusterings(stored)).keys()
    assert len(added) <= len(project.table("trials").query("search == 'portfolio'"))
    columns = ["dataset", "method", "search", "seed", "trial", "params", "partition"]
    ours, theirs = (
        set(p.table("trials").query("search != 'portfolio'")[columns].itertuples(index=False))
        for p in (project, stored)
    )
    assert ours == theirs


@pytest.mark.parametrize("kind", ["install"])
def test_a_library_upgrade_repeats_only_the_trials_that_rest_on_it(stored, tmp_path):
    project = unpack("install", tmp_path / "upgraded")
    project.tables_only("--forceall", env=as_archived(project, **{"scikit-learn": "1.99"}))
    assert clusterings(project) > clusterings(stored)
    assert project.take_calls() == []  # The plugin imports no library.
    ours, theirs = (
        p.table("trials").query("method == 'split'").partition for p in (project, stored)
    )
    assert list(ours) == list(theirs)


def test_a_release_keeps_the_trials_of_a_plugin_that_imports_clustune(project):
    plugin = project.folder / "counting.py"
    plugin.write_text("import clustune\n" + plugin.read_text())
    project.write(methods=[split()])

    def calls_under(release):
        env = claiming({"clustune": release}, project.folder / release)
        # As in a wheel, whose record says which package it holds.
        (record,) = (project.folder / release).iterdir()
        (record / "top_level.txt").write_text("clustune")
        project.tables_only("--forceall", env=env)
        return project.take_calls()

    assert calls_under("0.1.0")
    assert calls_under("9.0.0") == []
    (identity,) = read_provenance(project.results)["algorithms"].values()
    assert identity["versions"] == {"clustune": "0.1.0"}  # as that release keyed them


def test_a_run_writes_every_released_file(run_again):
    results = run_again("clone").results
    assert_tables(results)
    assert_figures(results, [*REDRAWN, "marginals"])
    for name in ("table2.csv", "table2.md", "table2.tex", "comparison.tex", "report.html"):
        assert "DBSCAN" in (results / name).read_text().upper(), name
    assert "Expected best ARI" in (results / "summary.txt").read_text()
    clusters = pd.read_csv(results / "clusters.csv")
    assert {"dataset", "row", "cluster"} <= set(clusters)
    assert list(clusters.query("dataset == 'cells'").row) == list(range(1, 121))
    searches = set(pd.read_parquet(results / "curves.parquet").search)
    assert searches >= {"random", "bayes", "bayes_total", "portfolio"}
