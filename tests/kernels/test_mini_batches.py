"""The steps of mini-batch k-means against scikit-learn's, and its labels against brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import MiniBatchKMeans

from clustune.kernels.mini_batches import MiniBatches
from clustune.kernels.nearest_centres import Centres, CoarseRows

SEEDS = st.integers(0, 2**31)
SETTINGS = {
    "batch_size": st.sampled_from([1, 2, 7, 40, 300]),
    "max_iter": st.integers(1, 3),
    "tol": st.sampled_from([0.0, 0.01, 1.0]),
    "max_no_improvement": st.integers(0, 20),
    "reassignment_ratio": st.sampled_from([0.0, 0.3, 1.0]),
}


@given(SEEDS, st.sampled_from([1, 3, 50]), st.integers(1, 12), st.fixed_dictionaries(SETTINGS))
def test_the_steps_are_scikit_learns(seed, features, k, settings):
    X = np.random.default_rng(seed).normal(size=(300, features))
    model = MiniBatchKMeans(k, init=X[:k], n_init=1, init_size=300, random_state=seed, **settings)
    random = np.random.RandomState(seed)
    random.randint(0, 300, 300)  # The library draws rows to judge its one start by.
    labels = MiniBatches(X).labels(np.arange(k), random, **settings)
    assert np.array_equal(labels, model.fit_predict(X))


@given(SEEDS, st.sampled_from([1, 5, 600]), st.sampled_from([1, 1e-7, 0]))
def test_rows_go_to_the_nearest_centre_however_close_the_next(seed, asked, apart):
    random = np.random.default_rng(seed)
    X = random.integers(9, size=(50, 20)).astype(float)  # Whole numbers tie in any arithmetic.
    values = np.vstack([X[:5], X[:5] + apart * random.normal(size=(5, 20))])
    rows = random.integers(5, 50, asked)
    expected = cdist(X[rows], values).argmin(axis=1)
    assert np.array_equal(Centres(CoarseRows(X), values).nearest(rows), expected)


def test_centres_that_move_are_followed():
    X = np.random.default_rng(0).normal(size=(40, 3))
    centres = Centres(CoarseRows(X), X[:4].copy())
    centres.values[2], centres.moves[2] = X[9], 1
    assert centres.settle() == pytest.approx(((X[9] - X[2]) ** 2).sum())
    assert centres.settle() == 0
    assert np.array_equal(centres.nearest(np.arange(40)), cdist(X, X[[0, 1, 9, 3]]).argmin(axis=1))
