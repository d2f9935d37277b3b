import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import ClusterWarning
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, rand_score
from sklearn.neighbors import radius_neighbors_graph

import clustune
from clustune import InputError, evaluate, prepare

X, y = make_blobs(120, 4, random_state=0)
QUICK = {"random": {"trials": 4}, "bayes": {"seeds": 0}, "selection": {"indices": [], "labels": []}}


def test_one_feature_keeps_more_than_its_sign():
    line, groups = make_blobs(200, centers=[[0], [10], [20], [30]], random_state=0)
    assert evaluate(line, groups, ["hac-gold"], **QUICK).trials.score.max() == 1
    with pytest.warns(UserWarning, match="left out unit_norm"):
        asked = evaluate(
            line, groups, ["hac-gold"], preprocess=["standardize", "unit_norm"], **QUICK
        )
    assert asked.trials.score.max() == 1


def test_absent_distances_are_not_zero():
    graph = radius_neighbors_graph(X, 2.5, mode="distance")
    expected = DBSCAN(2, metric="precomputed").fit_predict(graph)
    assert expected.max() == 2
    assert list(prepare("dbscan", graph).cluster(eps=2, metric="precomputed")) == list(expected)
    method = {"name": "dbscan", "fixed": {"metric": "precomputed", "eps": 2, "min_samples": 5}}
    found = evaluate(graph, y, [method], preprocess=[], **QUICK).clusters
    assert adjusted_rand_score(expected, found) == 1
    with pytest.raises(InputError, match=r"pass preprocess=\[\]"):
        evaluate(graph, y, [method])


@pytest.mark.parametrize(
    "call",
    [
        lambda: prepare("hac", X + 1j),
        lambda: evaluate(pd.DataFrame(X).assign(z=1j), y),
        lambda: evaluate((X + 1j).tolist(), y),
        lambda: clustune.expected_max([1j, 2], 1),
    ],
)
def test_complex_numbers_are_refused(call):
    with pytest.raises(InputError, match="complex"):
        call()


def test_a_masked_value_is_missing():
    with pytest.raises(InputError, match=r"X\[0, 0\] is nan"):
        prepare("hac", np.ma.masked_equal(X, X[0, 0]))


def test_a_square_matrix_of_distances_gets_a_warning():
    with pytest.warns(ClusterWarning, match="uncondensed distance matrix"):
        prepare("hac", squareform(pdist(X))).cluster(n_clusters=3)
    with pytest.warns(UserWarning, match="looks like a matrix of distances"):
        evaluate(squareform(pdist(X)), y, ["hac"], **QUICK)


def test_minus_one_stays_a_class_with_a_note():
    with pytest.warns(UserWarning, match="-1 in the label 'y' counts as a class"):
        result = evaluate(X, y - 1, ["hac"], **QUICK)
    assert list(result.trials.score) == list(evaluate(X, y, ["hac"], **QUICK).trials.score)
    assert "counts as a class" in result.verdict


@pytest.mark.parametrize(
    ("labels", "message"), [(["a"] * 120, "has one class"), (range(120), "differs on every row")]
)
def test_a_label_that_groups_nothing_is_refused_by_name(project, labels, message):
    with pytest.raises(InputError, match=f"the label 'kind' {message}"):
        evaluate(X, pd.Series(labels, name="kind"))
    pd.DataFrame(X).add_prefix("x").assign(kind=labels).to_csv(project.folder / "x.csv")
    output = project.call("evaluate", "x.csv", "--label", "kind", ok=False)
    assert f"the label 'kind' {message}" in output


def test_classes_estimators_and_functions_are_taken_as_they_are():
    def halves(X, at=0.0):
        return X[:, 0] > at

    methods = [
        {"algorithm": KMeans, "space": {"n_clusters": {"int": [2, 5]}}},
        {"name": "set up", "algorithm": KMeans(3, random_state=7)},
        DBSCAN,
        halves,
    ]
    trials = evaluate(X, y, methods, preprocess=[], metric=rand_score, **QUICK).trials
    assert list(trials.method.unique()) == ["KMeans", "set up", "DBSCAN", "halves"]
    for trial in trials.query("method == 'KMeans'").itertuples():
        model = KMeans(**json.loads(trial.params), random_state=trial.random_state)
        assert trial.score == rand_score(y, model.fit_predict(X))
    scores = trials.set_index("method").score
    assert scores["set up"] == rand_score(y, KMeans(3, random_state=7).fit_predict(X))
    assert scores["halves"] == rand_score(y, X[:, 0] > 0)


def test_hdbscan_takes_the_cosine():
    from hdbscan import HDBSCAN

    expected = HDBSCAN(metric="cosine", algorithm="generic").fit_predict(X)
    assert list(prepare("hdbscan", X).cluster(metric="cosine")) == list(expected)


def test_a_method_that_always_fails_is_said_first():
    methods = ["hac", {"name": "dbscan", "space": {"eps": {"float": [-2, -1]}}}]
    with pytest.warns(UserWarning, match="dbscan has no result"):
        assert evaluate(X, y, methods, **QUICK).verdict.startswith("WARNING: dbscan has no result")
