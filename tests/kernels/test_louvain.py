"""Louvain's communities, against igraph's modularity."""

import igraph
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from clustune.kernels.louvain import louvain


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(2, 25), st.sampled_from([0.2, 1.0, 3.0]))
def test_no_node_gains_by_joining_a_neighbour(seed, nodes, resolution):
    random = np.random.default_rng(seed)
    weights = np.triu(random.random((nodes, nodes)) * (random.random((nodes, nodes)) < 0.25), 1)
    weights[0, 1] = 1
    weights += weights.T
    labels = louvain(sparse.csr_array(weights), resolution)
    graph = igraph.Graph.Weighted_Adjacency(weights, "undirected")
    found = graph.modularity(labels, "weight", resolution)
    assert set(labels) == set(range(labels.max() + 1))
    for node, neighbour in np.argwhere(weights):
        moved = np.where(np.arange(nodes) == node, labels[neighbour], labels)
        assert graph.modularity(moved, "weight", resolution) < found + 1e-8


def test_cliques_in_a_ring_are_the_communities():
    cliques = np.arange(30) // 5
    ring = np.roll(np.eye(30), 1, axis=1)
    weights = np.maximum((cliques[:, None] == cliques) - np.eye(30), ring + ring.T)
    labels = louvain(sparse.csr_array(weights), 1.0)
    assert np.array_equal(labels[:, None] == labels, cliques[:, None] == cliques)
