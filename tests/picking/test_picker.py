"""The shipped picker finds known classes, and reads its inputs by name."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score, silhouette_score
from threadpoolctl import threadpool_limits

from clustune.errors import InputError
from clustune.picking.choice import Beliefs, shortlist
from clustune.picking.features import features
from clustune.picking.picker import FILE, load_picker
from clustune.picking.pool import make_pool

# The shipped picker learnt from sets like these, so this guards it and is no measure of it.
GOOD_MEAN_ARI = 0.85


def labelled_sets():
    yield datasets.load_wine(return_X_y=True)
    yield datasets.load_breast_cancer(return_X_y=True)
    yield datasets.load_digits(n_class=6, return_X_y=True)
    yield datasets.make_moons(300, noise=0.06, random_state=0)
    yield datasets.make_circles(300, noise=0.04, factor=0.4, random_state=0)
    yield datasets.make_blobs([120, 80, 50, 30, 20], 10, cluster_std=2.5, random_state=0)


@pytest.fixture(scope="module")
def solved():
    """Each set's pool, its features and its classes."""
    found = []
    for X, classes in labelled_sets():
        rows = np.random.default_rng(0).permutation(len(X))[:300]
        with threadpool_limits(1):
            pool = make_pool(X[rows])
        found.append((pool, features(pool), classes[rows]))
    return found


def mean_ari(picker, solved):
    aris = []
    for pool, inputs, classes in solved:
        beliefs = Beliefs.of(pool.candidates, picker(inputs))
        [(pick, _)] = shortlist(pool.candidates, beliefs, 1)
        aris.append(adjusted_rand_score(classes, pick.labels))
    return np.mean(aris)


def edited_picker(tmp_path, edit):
    stored = json.loads(FILE.read_text())
    edit(stored)
    (tmp_path / "picker.json").write_text(json.dumps(stored))
    return load_picker(tmp_path / "picker.json")


def test_the_shipped_picker_finds_the_classes(solved):
    assert mean_ari(load_picker(), solved) > GOOD_MEAN_ARI


@pytest.mark.parametrize("seed", range(5))
def test_a_picker_with_shuffled_weights_does_not(solved, seed):
    picker = load_picker()
    shuffled = replace(picker, hidden=np.random.default_rng(seed).permutation(picker.hidden))
    assert mean_ari(shuffled, solved) < GOOD_MEAN_ARI


def test_inputs_are_what_their_names_say():
    X = np.random.default_rng(0).permutation(datasets.load_wine().data)
    pool = make_pool(X)
    inputs = features(pool)
    for place in range(0, len(pool.candidates), 40):
        candidate = pool.candidates[place]
        labels = candidate.labels
        expected = {
            "log clusters": np.log(len(set(labels))),
            "largest share": np.bincount(labels).max() / len(labels),
            "silhouette": silhouette_score(pool.views[candidate.view].points, labels),
            f"method is {candidate.method}": 1,
            f"view is {candidate.view}": 1,
            "kind is table": 1,
        }
        assert {name: inputs[name][place] for name in expected} == pytest.approx(expected, abs=1e-4)
    most = inputs["log clusters"] == inputs["log clusters"].max()
    assert not inputs["agreement with finer"][most].any()
    assert inputs["agreement with coarser"][most].all()


def test_the_order_of_inputs_in_the_file_does_not_matter(solved, tmp_path):
    _, inputs, _ = solved[0]
    backwards = edited_picker(tmp_path, lambda stored: stored["inputs"].reverse())
    assert backwards(inputs) == pytest.approx(load_picker()(inputs))


def test_a_picker_ignores_an_input_that_is_newer_than_it(solved):
    pool, inputs, _ = solved[0]
    more = {"newer": np.arange(len(pool.candidates)), **inputs}
    assert np.array_equal(load_picker()(more), load_picker()(inputs))


def test_an_unknown_input_is_named(solved, tmp_path):
    _, inputs, _ = solved[0]
    picker = edited_picker(tmp_path, lambda stored: stored["inputs"][3].update(name="roundness"))
    with pytest.raises(InputError, match="roundness"):
        picker(inputs)


def test_another_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="format 1"):
        edited_picker(tmp_path, lambda stored: stored.update(format=1))
