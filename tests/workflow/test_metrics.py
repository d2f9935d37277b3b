"""Several metrics in one study, tuned on the first."""

import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from conftest import Project, split
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_mutual_info_score, davies_bouldin_score

import clustune
from clustune.config.loading import load_study
from clustune.storage.housekeeping import remove_other_metrics
from clustune.storage.seals import seal
from clustune.workflow.plan import Plan

WARD = {"name": "hac", "space": {"linkage": {"choice": ["ward"]}}}
BAYES = {"seeds": 2, "initial": 3, "steps": 2}


def test_the_others_are_read_at_the_try_that_is_best_by_the_first():
    X, y = load_wine(return_X_y=True)
    settings = {"random": {"trials": 8}, "bayes": BAYES, "preprocess": []}
    alone = clustune.evaluate(X, y, [WARD], **settings)
    result = clustune.evaluate(X, y, [WARD], metric=["ari", "ami", "davies_bouldin"], **settings)
    pd.testing.assert_frame_equal(result.curves, alone.curves)
    trials = result.trials
    assert list(trials.params) == list(alone.trials.params)
    for trial in trials.itertuples():
        labels = AgglomerativeClustering(trial.n_clusters).fit_predict(X)
        assert trial.score_ami == pytest.approx(adjusted_mutual_info_score(y, labels))
        assert trial.score_davies_bouldin == pytest.approx(davies_bouldin_score(X, labels))

    drawn, runs = trials.query("search == 'random'"), trials.query("search == 'bayes'")
    for name, curves in result.other_curves.items():
        assert ((curves.low <= curves.eom) & (curves.eom <= curves.high)).all()
        eom, column = curves.set_index(["search", "t"]).eom, f"score_{name}"
        picks = [drawn.score[list(rows)].idxmax() for rows in combinations(drawn.index, 3)]
        assert eom["random", 3] == pytest.approx(drawn[column][picks].mean())
        for search, t, first in (("bayes_total", 4, 0), ("bayes", 1, 3)):
            picks = runs[runs.trial.between(first, 3)].groupby("seed").score.idxmax()
            assert eom[search, t] == pytest.approx(runs[column][picks].mean())
    assert "Expected AMI at the best ARI" in result.verdict


def test_a_metric_that_fails_costs_its_own_curve_only():
    def picky(classes, labels):
        return 1 / (2 - int(labels.max()))

    result = clustune.evaluate(
        *load_iris(return_X_y=True), [WARD], metric=["ari", picky], bayes={"seeds": 0}
    )
    assert (result.trials.status == "ok").all()
    assert list(result.trials.n_clusters[result.trials.score_picky.isna()]) == [3]
    assert result.other_curves["picky"].empty
    assert "Some picky curves of 'hac' are left out" in result.verdict


def test_a_persons_file_outlives_a_dropped_metric(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results/.store").mkdir(parents=True)
    for metric in ("ami", "nmi"):
        (tmp_path / metric).mkdir()
        for name in ("curves.parquet", "figure1.pdf", "notes.txt"):
            (tmp_path / metric / name).touch()
        seal(tmp_path / metric / "curves.parquet")
    remove_other_metrics(tmp_path, kept=["nmi"])
    assert [path.name for path in (tmp_path / "ami").iterdir()] == ["notes.txt"]
    assert len(list((tmp_path / "nmi").iterdir())) == 3


def test_a_metric_is_added_without_new_trials_and_borrowed_from_a_baseline(tmp_path):
    first = Project(tmp_path / "first").write(methods=["hac", split()], bayes=BAYES)
    first.tables_only()
    assert first.take_calls()
    second = Project(tmp_path / "second")
    second.defaults |= {"methods": ["hac", split(), "dbscan"], "baseline": str(first.results)}
    lacking = Plan(load_study([second.write(metric=["ari", "ami"]).study]))
    assert (len(lacking.batches), lacking.loans) == (3, [])
    assert "the baseline has no 'AMI'" in second.call("check", second.study)
    second.take_calls()  # The check rehearses a plugin.

    first.write(methods=["hac", split()], bayes=BAYES, metric=["ari", "nmi", "ami"]).tables_only()
    assert not first.take_calls()
    assert "Expected ARI at the best AMI" in second.write(metric=["ami", "ari"]).run()
    assert not second.take_calls()
    theirs = first.table("trials").query("search == 'random'")
    ours = second.table("trials").query("method != 'dbscan'")
    np.testing.assert_array_equal(ours[["score", "score_ari"]], theirs[["score_ami", "score"]])
    scores = pd.read_csv(second.results / "ari/scores.csv").set_index("t")
    assert set(scores.metric) == {"ARI (tuned on AMI)"}
    assert scores.hac[1] == pytest.approx(theirs.score[theirs.method == "hac"].mean(), 1e-5)
    assert "ARI (tuned on AMI)" in (second.results / "ari/comparison.tex").read_text()
    assert "were tuned on ami" in second.call("redraw", second.write().study, ok=False)

    with pytest.raises(clustune.InputError, match="was tuned on ari"):
        Plan(load_study([second.write(metric="ami", bayes=BAYES).study]))

    # A dropped metric's folder goes, but not what a person put there or copied from it.
    shutil.copytree(second.results / "ari", second.results / "copy")
    second.write(metric="ami").tables_only()
    assert not (second.results / "ari").exists()
    assert (second.results / "copy/scores.csv").exists()


@pytest.mark.parametrize(
    ("metric", "message"),
    [([], "at least 1"), (["ari", "ari"], "appears 2 times"), (["ari", "amy"], "metric.1.*ami")],
)
def test_a_bad_list_is_refused(project, metric, message):
    with pytest.raises(clustune.InputError, match=message):
        load_study([project.write(metric=metric).study])
