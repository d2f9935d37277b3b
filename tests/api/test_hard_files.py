"""Many groups, rare groups, crossed categories, and a least size."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari

from clustune import InputError, TunedClustering
from clustune.clustering import sampling
from clustune.clustering.sizes import enlarged
from clustune.core.layout import Layout
from clustune.picking.many_groups import many_groups


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 300)


def test_more_groups_than_the_sample_has_rows_are_found(small_sample):
    X, group = make_blobs(9000, 12, centers=400, random_state=0)
    model = TunedClustering().fit(X[:8000])
    assert ari(group[:8000], model.labels_) > 0.99 and model.has_structure_
    assert ari(group[8000:], model.predict(X[8000:])) > 0.99


@pytest.mark.parametrize("width", [1, 2, 8])
def test_a_cloud_or_a_curve_is_not_many_groups(width):
    random = np.random.default_rng(width)
    spiral = np.sin(np.outer(random.random(4000) * 9, np.arange(1, width + 1)))
    for X in (random.random((4000, width)), random.normal(size=(4000, width)), spiral):
        assert many_groups(X, Layout.of_numbers(width), np.arange(4000), None) is None


def test_groups_that_the_sample_misses_are_found(small_sample):
    X, group = make_blobs(30_000, 6, centers=3, random_state=1)
    X[:40] = 60 * np.eye(2, 6).repeat(20, axis=0) + np.random.default_rng(0).normal(size=(40, 6))
    group[:20], group[20:40] = 3, 4
    model = TunedClustering().fit(X)
    assert model.n_clusters_ == 5
    assert pd.crosstab(group, model.labels_).max(axis=1).sum() > 29_990
    assert len(set(model.labels_[:20])) == len(set(model.labels_[20:40])) == 1


def test_crossed_categories_do_not_pass_for_segments():
    random = np.random.default_rng(0)
    X, species = make_blobs(330, 4, centers=5 * np.eye(3, 4), random_state=0)
    male = random.random(330) < 0.5
    table = pd.DataFrame(X + 0.8 * male[:, None]).add_prefix("length")
    table["sex"] = np.where(male, "male", "female")
    table["island"] = np.where(
        species == 0, random.choice([*"xyz"], 330), np.array([*"xyz"])[species]
    )
    assert ari(species, TunedClustering().fit_predict(table)) > 0.9


def test_latent_classes_are_found_in_answers_alone():
    random = np.random.default_rng(1)
    group = np.arange(450) % 3
    usual = random.integers(3, size=(3, 16))[group]
    answers = np.where(
        random.random(usual.shape) < 0.7, usual, random.integers(3, size=usual.shape)
    )
    table = pd.DataFrame(np.array(["no", "maybe", "yes"])[answers]).add_prefix("question ")
    assert ari(group, TunedClustering().fit_predict(table)) > 0.9


@pytest.mark.parametrize(("least", "wanted"), [(40, None), (0.1, None), (60, (4, 8)), (80, 4)])
def test_no_cluster_is_under_the_least_size(least, wanted, small_sample):
    X, group = make_blobs([150, 130, 70, 20, 18, 12], 5, random_state=2)
    model = TunedClustering(wanted, min_cluster_size=least).fit(X)
    for labels in (model.labels_, *model.alternatives_.labels):
        assert np.bincount(labels).min() >= (least if least >= 1 else 40)
    assert np.array_equal(model.predict(X), model.labels_)
    if wanted:
        assert np.min(wanted) <= model.n_clusters_ <= np.max(wanted)
    else:
        assert ari(group[group < 3], model.labels_[group < 3]) > 0.95


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"min_cluster_size": 2.5}, "a number of rows or a share"),
        ({"min_cluster_size": 0}, "a number of rows or a share"),
        ({"min_cluster_size": 30, "n_clusters": 4}, "100 rows cannot make 4"),
    ],
)
def test_a_least_size_that_cannot_be_met_is_refused(settings, words):
    with pytest.raises(InputError, match=words):
        TunedClustering(**settings).fit(make_blobs(random_state=0)[0])


@given(st.lists(st.integers(0, 6), min_size=12, max_size=40), st.integers(1, 6))
def test_enlarging_parts_no_cluster_that_was_large_enough(labels, least):
    labels = np.array(labels)
    points = np.random.default_rng(0).normal(size=(len(labels), 2))
    after = enlarged(labels, points, np.ones(len(labels)), least, 1)
    assert np.bincount(after).min() >= least
    for label in np.flatnonzero(np.bincount(labels) >= least):
        assert len(set(after[labels == label])) == 1
