"""`cluster`, `assign` and `TunedClustering` as the manual of release 0.1.0 shows them."""

import io
import shutil
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from customers import messages
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import adjusted_rand_score

import clustune
from clustune.clustering.formats import FORMAT
from released import models

MODELS = sorted(path.parent for path in Path(__file__).parent.glob("model-*/*/model.npz"))


def table(text):
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize("home", MODELS, ids=lambda home: f"{home.parent.name}/{home.name}")
def test_a_stored_model_places_rows_as_it_did(run, home):
    (new,) = home.glob("new.*")
    for file, options in {"assigned.csv": [], "alternative.csv": ["--alternative", 1]}.items():
        expected = pd.read_csv(home / file)
        placed = table(run("assign", home, new, *options))
        pd.testing.assert_frame_equal(placed.iloc[:, : expected.shape[1]], expected, atol=2e-3)


def test_a_model_of_the_first_format_says_what_needs_a_new_fit(run):
    home = Path(__file__).parent / "model-1/table"
    new, model = pd.read_csv(home / "new.csv"), clustune.load(home)
    expected = pd.read_csv(home / "assigned.csv").cluster
    placed = model.rename({0: "first"}).merge([0, 1]).assign(new)
    assert list(placed.cluster) == list((expected - 1).clip(0))
    assert set(placed.name[expected < 2]) == {"first"}
    for asked in (model.describe, model.profile, lambda: model.split(0), lambda: model.levels_):
        with pytest.raises(clustune.InputError, match="need a new fit"):
            asked()
    with pytest.raises(SystemExit, match="need a new fit"):
        run("revise", home, "--merge", "0,1")


@pytest.mark.parametrize(
    "name", ["model-2/table", "model-2/counts", "model-2-dd22b65/notations", "model-3/survey"]
)
def test_stored_rows_can_be_revised(run, name):
    home = Path(shutil.copytree(Path(__file__).parent / name, "stored"))
    before = clustune.load(home).labels_
    run("revise", home, "--merge", "0,1")
    assert list(pd.read_csv(home / "clusters.csv").cluster) == list((before - 1).clip(0))


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_form_has_a_model_of_every_format(version):
    stored = {home.name for home in MODELS if home.parent.name == f"model-{version}"}
    assert stored == {make.__name__ for make in models.FORMS if make().since <= version}


def test_cluster_writes_the_released_files_and_assign_reads_them(run):
    wines, cultivar = load_wine(as_frame=True, return_X_y=True)
    wines.to_csv("wines.csv")
    assert "proline" in run("cluster", "wines.csv")
    results = Path("results/wines")
    clusters = pd.read_csv(results / "clusters.csv")
    assert (clusters.columns[0], clusters.columns[2]) == ("row", "cluster")
    assert list(clusters.row) == list(range(1, 179))
    assert np.bincount(clusters.cluster).argmax() == 0
    assert adjusted_rand_score(cultivar, clusters.cluster) > 0.7
    assert "proline" in (results / "report.html").read_text("utf-8")
    assert len(pd.read_csv(results / "to_label.csv")) == 20
    assert (results / "model.npz").is_file()
    pd.testing.assert_frame_equal(table(run("assign", results, "wines.csv"))[[*clusters]], clusters)

    # In another order, with another column, and in another format.
    wines.iloc[:, ::-1].assign(shelf=3).to_parquet("new.parquet")
    assert list(table(run("assign", results, "new.parquet")).cluster) == list(clusters.cluster)
    second = table(run("assign", results, "wines.csv", "--alternative", 2))
    assert list(second.cluster) == list(pd.read_csv(results / "alternatives.csv").alternative_2)


def test_cluster_takes_the_released_options(run):
    texts, topic = messages(45)
    known = [f"topic {t}" if row < 9 else None for row, t in enumerate(topic)]
    ids = [f"M{row:03}" for row in range(45)]
    pd.DataFrame({"id": ids, "message": texts, "topic": known}).to_csv("mail.csv", index=False)
    reading = ["--text", "message", "--encoder", "words", "--label", "topic"]
    run("cluster", "mail.csv", *reading, "--clusters", "3-8", "--seed", 1, "--cores", 1)
    clusters = pd.read_csv("results/mail/clusters.csv")
    assert list(clusters)[:3] == ["row", "id", "cluster"]
    assert list(clusters.id) == ids
    assert adjusted_rand_score(topic, clusters.cluster) > 0.9

    models.measurements().to_csv("parts.csv", index=False)
    run("cluster", "parts.csv", "--clusters", 5, "--noise", "--name", "five")
    assert set(pd.read_csv("results/five/clusters.csv").cluster) - {-1} == set(range(5))


def test_the_estimator_does_what_the_manual_shows():
    X, digit = load_digits(n_class=4, return_X_y=True, as_frame=True)
    X, digit = X.head(120), digit.head(120)
    model = clustune.TunedClustering().fit(X)
    assert model.has_structure_
    assert set(model.labels_) == set(range(model.n_clusters_))
    assert isinstance(model.best_method_, str) and isinstance(model.best_params_, dict)
    assert all(isinstance(note, str) for note in model.notes_)
    described = model.describe()
    assert {"size", "share", "stability", "traits", "typical_rows"} <= set(described)
    assert list(described["size"]) == list(np.bincount(model.labels_))

    asked = model.rows_to_label(20)
    assert len(set(asked)) == 20
    model.fit(X, digit.where(digit.index.isin(asked)))
    assert pd.Series(model.labels_[asked]).groupby(digit[asked].to_numpy()).nunique().max() == 1
    pick = model.labels_
    assert list(model.predict(X.head())) == list(pick[:5])
    assert list(model.choose(1).labels_) == list(model.alternatives_.loc[1, "labels"])
    assert list(model.choose(0).labels_) == list(pick)


@pytest.mark.parametrize(
    "X",
    [
        models.blobs(),
        sparse.csr_matrix(models.blobs()),
        anndata.AnnData(models.blobs()),
        messages(45)[0],
    ],
    ids=["array", "sparse", "anndata", "texts"],
)
def test_the_estimator_takes_the_released_inputs(X):
    model = clone(clustune.TunedClustering(3, n_jobs=1, verbose=False, random_state=1))
    labels = model.fit_predict(X)
    assert adjusted_rand_score(models.GROUP, labels) > 0.8
    assert list(model.predict(X)) == list(labels)


def test_a_refusal_is_an_input_error():
    assert issubclass(clustune.InputError, ValueError)
    with pytest.raises(clustune.InputError):
        clustune.TunedClustering(n_clusters=(8, 3)).fit(models.blobs())
