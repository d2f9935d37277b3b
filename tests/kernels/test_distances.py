"""The tables of distances against scipy's."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist, squareform

from clustune.kernels import distances


@st.composite
def points(draw):
    """With counts on both sides of a tile's and a strip's."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    shape = draw(st.sampled_from([1, 2, 7, 128, 129, 256, 300])), draw(st.integers(1, 11))
    return rng.normal(size=shape)


@given(points(), st.sampled_from([1, 3]))
def test_exact_distances_are_scipys_to_the_last_bit(X, threads):
    expected = pdist(X)
    assert np.array_equal(distances.exact_condensed(X, threads), expected)
    assert np.array_equal(distances.exact_table(X, threads), squareform(expected))
    pairs = np.column_stack(np.triu_indices(len(X), 1))
    assert np.array_equal(distances.paired_distances(X, pairs), expected)


@given(points())
def test_distances_in_float32_are_close(X):
    assert np.allclose(distances.coarse_condensed(X + 1000) ** 2, pdist(X) ** 2, atol=1e-4)
    centred, radius = distances.in_unit_ball(X)
    table = distances.squared_table(centred)
    assert np.allclose(table, squareform(pdist(X) / radius) ** 2, rtol=1e-7, atol=1e-14)
    assert np.array_equal(table, table.T)
    assert not table.diagonal().any()


@given(points(), st.integers(1, 40))
def test_the_nearest_centre_is_the_first_of_any_that_tie(X, count):
    X = X.round()
    expected = cdist(X, X[:count], "sqeuclidean").argmin(axis=1)
    assert np.array_equal(distances.nearest(X, X[:count]), expected)
