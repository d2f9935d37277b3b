"""The try and the clusters that a study answers with."""

import json
import re

import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine, make_blobs
from sklearn.metrics import adjusted_rand_score

import clustune

QUICK = {"random": {"trials": 8}, "bayes": {"seeds": 0}}
FEW_RANDOM = {"random": {"trials": 2}, "bayes": {"seeds": 2, "initial": 3, "steps": 5}}


def page_data(project):
    page = (project.results / "report.html").read_text()
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def test_without_labels_every_output_has_the_clusters_of_the_cluster_command(project):
    flowers = load_iris(as_frame=True).data
    flowers.to_csv(project.folder / "test.csv", index=False)
    said = " ".join(project.call("evaluate", "test.csv", "--trials", 8).split())
    theirs = project.call("cluster", "test.csv", "--name", "alone")
    expected = pd.read_csv(project.folder / "results/alone/clusters.csv").cluster
    result = clustune.evaluate(flowers, methods=["hac"], **QUICK)

    assert list(pd.read_csv(project.results / "clusters.csv").cluster) == list(expected)
    assert list(result.clusters) == list(expected)
    lines = page_data(project)["verdicts"]["test"]["lines"]
    assert lines[0].startswith(f"There are {expected.nunique()} clusters in 150 rows")
    assert f"{theirs.count('rows, stable')} are stable" in lines[1]
    assert result.verdict.splitlines()[:2] == lines[:2]
    assert " ".join(lines) in said
    assert "import clustune" not in said  # No try gives just these clusters.


def test_without_labels_the_method_is_that_of_the_try_nearest_to_the_clusters():
    X = load_iris().data
    result = clustune.evaluate(X, methods=["hac"], preprocess=[], **QUICK)
    hac = clustune.prepare("hac", X, "library")

    def nearness(params):
        return adjusted_rand_score(result.clusters, hac.cluster(**params))

    nearest = max(nearness(json.loads(params)) for params in result.trials.params)
    assert nearness(result.verdict.params) == nearest
    assert f"is of hac, at ARI {nearest:.3f}" in result.verdict


def test_the_picker_takes_the_rows_that_the_study_kept():
    X, y = make_blobs(200, 6, random_state=0)
    few = {"name": "kmeans", "space": {"n_clusters": {"int": [2, 4]}}}
    result = clustune.evaluate(X, methods=[few], preprocess=[{"subsample": 90}], **QUICK)
    assert len(result.clusters) == 90
    assert adjusted_rand_score(y[result.clusters.index], result.clusters) == 1
    assert "A try of kmeans finds the same clusters" in result.verdict


def test_the_best_try_may_be_a_bayesian_one(project):
    wines = load_wine(as_frame=True).frame
    wines.to_csv(project.folder / "wine.csv", index=False)
    dataset = {"name": "wine", "path": "wine.csv", "label": "target"}
    project.write(datasets=[dataset], methods=["hac"], **FEW_RANDOM)
    project.run("results/test/report.html", "results/test/clusters.csv")
    best = project.table("trials").groupby("search").score.max()
    assert best.bayes > best.random + 0.01

    line = page_data(project)["verdicts"]["wine"]["bestTries"]["hac"]["line"]
    assert f"which has ARI {best.bayes:.3f}" in line
    X = wines.drop(columns="target")
    in_memory = clustune.evaluate(X, wines.target, ["hac"], name="wine", **FEW_RANDOM)
    for clusters in (pd.read_csv(project.results / "clusters.csv").cluster, in_memory.clusters):
        assert adjusted_rand_score(wines.target, clusters) == pytest.approx(best.bayes)
