"""Prim's tree against scipy's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist

from clustune.kernels.spanning_tree import spanning_tree


@given(st.integers(0, 999), st.integers(1, 40), st.sampled_from([0, 2]))
def test_it_is_as_short_as_scipys(seed, n, decimals):
    random = np.random.default_rng(seed)
    X, members = random.normal(size=(50, 2)).round(decimals), random.permutation(50)[:n]
    core = 0.1 + random.random(n).round(decimals)
    parents, lengths = spanning_tree(cdist(X, X), members, core)
    reach = np.maximum(cdist(X[members], X[members]), np.maximum.outer(core, core))
    assert np.array_equal(lengths, reach[np.arange(1, n), parents])
    assert lengths.sum() == pytest.approx(minimum_spanning_tree(np.triu(reach, 1)).sum())
    assert connected_components(np.eye(n)[[0, *parents]])[0] == 1


@given(st.integers(0, 999), st.integers(2, 40))
def test_a_trace_of_float32_distances_breaks_the_ties(seed, n):
    random = np.random.default_rng(seed)
    X, core = random.normal(size=(n, 2)), 1 + random.random(n)
    table = cdist(X, X).astype(np.float32)
    parents, _ = spanning_tree(table, np.arange(n), core, 1e-3)
    reach = np.maximum(table, np.maximum.outer(core, core)) + 1e-3 * table.astype(float)
    expected = minimum_spanning_tree(np.triu(reach, 1)).toarray() > 0
    assert (expected | expected.T)[np.arange(1, n), parents].all()
