"""Merging, splitting and naming clusters, and keeping the model."""

import copy
from itertools import pairwise

import numpy as np
import pytest
from customers import customers
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari

import clustune
from clustune import InputError, TunedClustering
from clustune.storage.arrays import read_arrays

TABLE, NEW = customers(300)[0], customers(80, seed=1)[0]


@pytest.fixture(scope="module")
def fitted():
    return TunedClustering().fit(TABLE)


@pytest.fixture
def model(fitted):
    return copy.copy(fitted)


def test_a_merge_is_a_union_and_leaves_the_other_clusters_alone(model):
    labels, placed, names, sure = model.labels_, model.predict(NEW), model.names_, model.confidence_
    fates = np.array([0, 1, 1, 2])
    assert model.rename({2: "Students"}).merge([2, 1]) is model
    assert np.array_equal(model.labels_, fates[labels])
    assert np.array_equal(model.predict(NEW), fates[placed])
    assert model.names_ == [names[0], "Students", names[3]]
    assert (model.confidence_ >= sure - 1e-6).all()
    assert np.array_equal(model.choose(0).labels_, labels)


def test_a_split_finds_the_groups_within():
    X, group = make_blobs(240, centers=[[0, 0], [8, 0], [60, 60]], random_state=0)
    model = TunedClustering(2).fit(X[:200]).split(0)
    assert ari(group[:200], model.labels_) == ari(group[200:], model.predict(X[200:])) == 1


@settings(max_examples=15)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 99), st.integers(1, 99)), max_size=5))
def test_any_revisions_leave_one_consistent_clustering(fitted, steps):
    model = copy.copy(fitted)
    for merges, first, step in steps:
        count = model.n_clusters_
        if merges and count > 1:
            model.merge([first % count, (first + 1 + step % (count - 1)) % count])
        else:
            model.split(int(np.bincount(model.labels_).argmax()))
    levels = model.levels_
    assert list(model.describe()["size"]) == list(np.bincount(model.labels_))
    assert len(set(model.names_)) == model.n_clusters_ == len(set(model.labels_))
    assert np.array_equal(model.predict(TABLE), model.labels_)
    assert levels.eq(model.labels_, axis=0).all().any()
    assert all(
        levels.groupby(fine)[coarse].nunique().max() == 1 for coarse, fine in pairwise(levels)
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda model: model.merge([1]), "two different clusters"),
        (lambda model: model.merge([1, 9]), "no cluster 9; choose 0 to 3"),
        (lambda model: model.merge(1), "no list of clusters"),
        (lambda model: model.split(-1), "no cluster -1"),
        (lambda model: model.rename({0: "A", 1: "A"}), "two clusters would be named 'A'"),
        (lambda model: model.rename({0: " "}), "cannot name a cluster"),
        (lambda model: model.choose(level=6), "no level 6"),
    ],
)
def test_a_wrong_revision_changes_nothing(model, change, words):
    before = model.describe()
    with pytest.raises(InputError, match=words):
        change(model)
    assert model.describe().equals(before)


def test_no_level_and_no_split_goes_under_the_least_size():
    model = TunedClustering(min_cluster_size=40).fit(TABLE)
    assert min(model.levels_[level].value_counts().min() for level in model.levels_) >= 40
    with pytest.raises(InputError, match="too small"):
        model.split(model.n_clusters_ - 1)


def test_a_saved_model_does_as_the_fitted_one_and_holds_no_row_as_given(model, tmp_path):
    model.split(0).rename({1: "Big spenders"}).save(path := tmp_path / "segments.npz")
    again = clustune.load(path)
    assert again.assign(NEW).equals(model.assign(NEW))
    assert again.describe().equals(model.describe())
    for one in (model, again):
        one.merge([1, 2]).split(0)
    assert np.array_equal(again.predict(NEW), model.predict(NEW))
    assert not hasattr(again, "labels_") and not hasattr(again, "levels_")
    assert TABLE.customer_id[0].encode() not in path.read_bytes()
    stored = np.concatenate([array.ravel() for array in read_arrays(path).values()])
    assert TABLE.balance.isin(stored).mean() < 0.1


def test_a_model_is_saved_under_the_name_given(model, tmp_path):
    model.save(tmp_path / "segments.model")
    assert [path.name for path in tmp_path.iterdir()] == ["segments.model"]
    assert clustune.load(tmp_path / "segments.model").names_ == model.names_
