"""A study that sets no `preprocess` adapts to each dataset of three features or fewer."""

import json

import numpy as np
import pandas as pd
import pytest
from conftest import Project
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_wine, make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize, scale

from clustune.config.loading import load_study
from clustune.workflow.plan import Plan

RINGS, CLASSES = make_circles(200, noise=0.03, factor=0.4, random_state=0)
PAPERS = ["standardize", "unit_norm"]


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("few"))
    rings = pd.DataFrame(RINGS, columns=["a", "b"]).assign(target=CLASSES)
    rings.to_csv(project.folder / "rings.csv", index=False)
    load_wine(as_frame=True).frame.to_csv(project.folder / "wines.csv", index=False)
    project.defaults |= {
        "datasets": [
            {"name": n, "path": f"{n}.csv", "label": "target"} for n in ("rings", "wines")
        ],
        "methods": [{"name": "dbscan", "space": {"min_samples": {"int": [2, 5]}}}, "hac-gold"],
    }
    project.said = project.write().tables_only()
    return project


def test_each_dataset_is_treated_by_its_own_features(ran):
    wines, grapes = load_wine(return_X_y=True)
    trials = ran.table("trials")
    for name, X, y, distance in (
        ("rings", scale(RINGS), CLASSES, "euclidean"),
        ("wines", normalize(scale(wines)), grapes, "cosine"),
    ):
        for trial in trials[(trials.dataset == name) & (trials.method == "dbscan")].itertuples():
            labels = DBSCAN(**json.loads(trial.params) | {"metric": distance}).fit_predict(X)
            alone = np.where(labels < 0, -1 - np.arange(len(X)), labels)
            assert trial.score == pytest.approx(adjusted_rand_score(y, alone))
    assert list(trials.query("dataset == 'rings'").groupby("method").score.max()) == [1, 1]
    assert ran.said.count("left out unit_norm") == 1
    facts = json.loads((ran.results / "provenance.json").read_text())["datasets"]
    assert (facts["rings"]["steps"], "steps" in facts["wines"]) == (["standardize"], False)


def test_a_baseline_lends_only_what_was_preprocessed_alike(ran):
    def borrowed(**changes):
        plan = Plan(load_study([ran.write(name="b", baseline=str(ran.results), **changes).study]))
        return [plan.names[loan["dataset"]]["name"] for loan in plan.loans]

    assert (borrowed(), borrowed(preprocess=PAPERS)) == (["rings", "wines"], ["wines"])


def test_a_study_that_sets_preprocess_gets_it_and_keeps_the_wider_datas_trials(ran):
    ran.write(name="own", preprocess=PAPERS).run("tables")
    trials = pd.read_parquet(ran.folder / "results/own/trials.parquet")
    assert trials.query("dataset == 'rings'").score.max() < 0.2
    assert not trials.params.str.contains("euclidean").any()
    first = pd.read_parquet(ran.results / "trials.parquet").query("dataset == 'wines'")
    assert list(trials.query("dataset == 'wines'").seconds) == list(first.seconds)
