"""Steps inside a method."""

import json
import os
import re
import subprocess
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine, make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer

from clustune import InputError, evaluate, prepare
from clustune.config.loading import load_study
from clustune.experiment.layout import gold_twins, method_styles
from clustune.storage import shared

pytestmark = pytest.mark.filterwarnings("ignore")
X, y = load_wine(return_X_y=True)
QUICK = {"bayes": {"seeds": 0}, "selection": {"indices": [], "labels": []}}
SPY = """
import time
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, TransformerMixin

class Keep(TransformerMixin, BaseEstimator):
    def __init__(self, columns=2, pause=0):
        self.columns, self.pause = columns, pause

    def fit(self, X, y=None):
        with open("calls.txt", "a") as file:
            print(self.columns, issparse(X), file=file)
        time.sleep(self.pause)
        return self

    def transform(self, X):
        return X[:, : self.columns]
"""


@pytest.mark.parametrize("engine", ["fast", "library"])
def test_a_trial_is_scikit_learns_pipeline_and_a_steps_parameter_has_a_share(engine):
    method = {
        "name": "m",
        "steps": ["sklearn.preprocessing:QuantileTransformer", "pca"],
        "algorithm": "kmeans",
        "space": {"pca__n_components": {"choice": [1, 3]}, "n_init": {"int": [1, 6]}},
        "fixed": {"n_clusters": 3, "quantiletransformer__n_quantiles": 20},
    }
    result = evaluate(X, y, [method], preprocess=[], engine=engine, random={"trials": 12}, **QUICK)
    for trial in result.trials.itertuples():
        params = json.loads(trial.params)
        last = KMeans(
            params.pop("n_clusters"), n_init=params.pop("n_init"), random_state=trial.random_state
        )
        model = make_pipeline(QuantileTransformer(), PCA(), last).set_params(**params)
        assert trial.score == pytest.approx(adjusted_rand_score(y, model.fit_predict(X)))
    shares = result.importance.set_index("parameters").share
    assert shares.idxmax() == "pca__n_components"


def test_a_step_runs_once_across_trials_methods_and_restarts_and_is_paid_once(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    (project.folder / "spy.py").write_text(SPY)
    rows, groups = make_blobs(120, 6, cluster_std=2, random_state=0)
    sparse.save_npz(project.folder / "x.npz", sparse.csr_array(rows))
    pd.DataFrame({"kind": groups}).to_csv(project.folder / "y.csv", index=False)
    step = {
        "steps": ["spy.py:Keep"],
        "space": {"keep__columns": {"choice": [2, 5]}},
        "fixed": {"keep__pause": 1},
    }
    project.defaults |= {
        "datasets": [{"name": "x", "path": "x.npz", "labels": "y.csv", "label": "kind"}],
        "methods": [{"name": "kmeans", **step}, {"name": "leiden", **step}],
        "preprocess": [],
    }
    project.write(random={"trials": 6}).tables_only()
    assert sorted(project.take_calls()) == ["2 True", "5 True"]
    output = project.write(random={"trials": 20, "max_t": 10}).run(
        "results/test/summary.txt", "results/test/cost.pdf"
    )
    assert project.take_calls() == []

    assert project.table("agreement").query("trials == identical").method.tolist() == ["leiden"]
    assert pd.read_parquet(project.results / "trials.parquet").seconds.max() < 1
    costs = pd.read_parquet(project.results / "cost_curves.parquet")
    assert list(costs) == ["dataset", "method", "seconds", "eom", "low", "high", "timed_elsewhere"]
    for _, curve in costs.groupby("method"):  # Ten tries pay for two steps, not for ten.
        assert curve.seconds[curve.eom > 0].min() > 1
        assert 1.9 < curve.seconds.max() < 8
    assert re.search(r"In seconds: 10 tries of \w+ take about", output)
    assert (project.results / "cost.pdf").exists()

    names = {}
    exec(textwrap.dedent(re.search(r"    import clustune.*?\n\n", output, re.S)[0]), names)
    clusters = pd.read_csv(project.results / "clusters.csv").cluster
    assert adjusted_rand_score(clusters, names["labels"]) == 1

    (project.folder / "spy.py").write_text(SPY.replace("self.pause)", "0)"))
    project.take_calls()
    project.tables_only()
    assert len(project.take_calls()) == 2


def run_interpreted(code):
    """Compiling UMAP takes two minutes."""
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-c", code], env=env, check=True)


def test_umap_then_hdbscan_is_the_plain_call():
    code = """
import clustune, hdbscan, umap
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
rows = make_blobs(60, 8, centers=4, cluster_std=3, random_state=0)[0]
embedded = umap.UMAP(6, 5, min_dist=0.0, n_epochs=30, random_state=3).fit_transform(rows)
expected = hdbscan.HDBSCAN(3, 1).fit_predict(embedded.astype(float))
labels = clustune.prepare("umap-hdbscan", rows).cluster(
    umap__n_neighbors=6, umap__n_epochs=30, min_cluster_size=3, min_samples=1, random_state=3
)
assert adjusted_rand_score(expected, labels) == 1 and labels.max() >= 3
"""
    run_interpreted(code)


def test_memory_holds_only_the_latest_pieces_and_the_disk_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(shared, "MEMORY_BYTES", 2500)
    built = []

    def ask(work, *keys):
        return [work.arrays(k, lambda k=k: built.append(k) or {"a": np.full(100, k)}) for k in keys]

    ask(shared.Shared(), 1, 2, 3, 1, 4, 2)
    assert built == [1, 2, 3, 4, 2]
    ask(shared.Shared(tmp_path), 5, 6, 7, 8, 5)
    for path in sorted(tmp_path.glob("*.npz"))[:1]:
        path.write_bytes(path.read_bytes()[:300])
    assert [piece["a"][0] for piece in ask(shared.Shared(tmp_path), 5, 6, 7, 8)] == [5, 6, 7, 8]
    assert len(built) == 5 + 4 + 1


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"steps": ["pac"]}, "unknown step 'pac'; did you mean 'pca'?"),
        ({"steps": ["pca", "pca"]}, "pca appears 2 times"),
        ({"steps": ["pca"], "fixed": {"pca__n_component": 2}}, "mean 'n_components'"),
        ({"fixed": {"pca__n_components": 2}}, "takes no 'pca__n_components'"),
    ],
)
def test_a_mistake_in_a_step_is_refused_before_any_work(method, message):
    with pytest.raises(InputError, match=re.escape(message)):
        evaluate(X, y, [{"name": "kmeans", **method}])


def test_a_studys_own_gmm_keeps_its_meaning(project):
    own = {"algorithm": "sklearn.mixture:GaussianMixture", "fixed": {"n_components": 2}}
    study = load_study(
        [project.write(methods=[{"name": n, **own} for n in ("gmm", "gmm-gold")]).study]
    )
    assert study.model_dump()["methods"][0] == {"name": "gmm", "space": {}, **own}
    assert [style["label"] for style in method_styles(study).values()] == ["gmm", "gmm-gold"]
    assert gold_twins(study) == {}


def test_a_step_that_gives_nan_is_named():
    with pytest.raises(InputError, match="lambda gave nan in row 1"):
        prepare("hac", X, steps=[lambda rows: np.log(rows - 14)]).cluster()


def test_a_step_that_draws_globally_gives_the_same_in_any_order():
    def project(rows):
        return rows @ np.random.normal(size=(rows.shape[1], 2))

    def scores(*names):
        methods = [{"name": name, "steps": [project]} for name in names]
        trials = evaluate(X, y, methods, random={"trials": 3}, **QUICK).trials
        return trials.groupby("method").score.apply(list).to_dict()

    assert scores("hac", "kmeans") == scores("kmeans", "hac")


def test_counts_are_not_standardized_before_their_step():
    with pytest.raises(InputError, match=r"set preprocess: \[\], or move log_normalize there"):
        evaluate(X, y, [{"name": "leiden", "steps": ["log_normalize", "pca"]}])


@pytest.mark.parametrize("labels", [y, None], ids=["labelled", "unlabelled"])
def test_sparse_input_gives_the_dense_trials_on_every_path(labels):
    budget = {"random": {"trials": 3}, "portfolio": {"tries": 2}, "preprocess": ["minmax"]}
    budget |= {
        "bayes": {"seeds": 1, "initial": 2, "steps": 1},
        "selection": {"indices": ["silhouette"]},
    }
    rows, methods = X * (np.median(X, axis=0) < X), ["dbscan", "kmeans", "leiden"]
    tables = (
        evaluate(form, labels, methods, **budget).trials for form in (rows, sparse.csr_array(rows))
    )
    assert list(next(tables).score) == pytest.approx(list(next(tables).score))


def test_repeated_entries_of_a_sparse_matrix_add_up():
    halves = sparse.csr_array(X / 2)
    twice = np.repeat(halves.data, 2), np.repeat(halves.indices, 2), 2 * halves.indptr
    labels = [
        prepare("kmeans", form).cluster(random_state=0) for form in (sparse.csr_array(twice), X)
    ]
    assert adjusted_rand_score(*labels) == 1


def test_umap_repeats_its_layout_on_a_graph_in_pieces():
    """Each piece is one row many times over, which makes the eigensolver restart."""
    code = """
import numpy as np
from clustune.steps.transforms import umap
rows = np.repeat(100 * np.eye(3), 12, axis=0)
first, *later = (umap(rows, n_neighbors=5, n_components=2, n_epochs=11) for _ in range(3))
assert all(np.array_equal(first, layout) for layout in later)
"""
    run_interpreted(code)
