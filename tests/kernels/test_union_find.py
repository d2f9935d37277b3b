"""Trees and components against scipy's."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist

from clustune.kernels.union_find import as_linkage, by_height, components


@given(st.integers(0, 999), st.integers(2, 60))
def test_a_spanning_trees_edges_make_single_linkage(seed, n):
    X = np.random.default_rng(seed).normal(size=(n, 3))
    edges = minimum_spanning_tree(cdist(X, X)).tocoo()
    merges = by_height(np.column_stack([edges.row, edges.col, edges.data]))
    assert np.array_equal(as_linkage(merges), linkage(X, "single"))


@given(st.integers(0, 999), st.integers(1, 60), st.integers(0, 200))
def test_components_are_the_graphs_even_with_loops_and_cycles(seed, n, count):
    pairs = np.random.default_rng(seed).integers(n, size=(count, 2))
    expected = connected_components(coo_array((np.ones(count), tuple(pairs.T)), (n, n)))[1]
    found = components(pairs.astype(float), n)
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)
    assert np.array_equal(found[found], found)
