"""The counts and sums over many partitions, against products of one-hot matrices."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustune.kernels.tallies import cluster_links, cluster_sums, co_association, shared_pairs

cases = given(st.integers(0, 10**6), st.integers(1, 60))


def partitions(seed, rows):
    """From one cluster to one for each row, so that tables are cleared in both ways."""
    random = np.random.default_rng(seed)
    counts = [1, rows, *random.integers(1, rows + 1, 3)]
    return np.array([random.permutation(rows) % count for count in counts], np.int16), random


def one_hot(labels):
    return np.eye(labels.max() + 1)[labels]


def joined(labels):
    return labels[:, :, None] == labels[:, None]


@cases
def test_shared_pairs_are_those_that_both_join(seed, rows):
    labels, _ = partitions(seed, rows)
    pairs = np.triu(joined(labels), 1).reshape(len(labels), -1) * 1
    assert np.array_equal(shared_pairs(labels), pairs @ pairs.T)
    assert np.array_equal(shared_pairs(labels[:2], labels[1:]), pairs[:2] @ pairs[1:].T)


def test_labels_may_be_large_and_read_only():
    labels = np.array([[0, 70_000, 70_000, 70_000 - 2**16]], np.uint32)
    labels.flags.writeable = False
    assert shared_pairs(np.zeros((1, 4), int), labels).item() == 1


@cases
def test_co_association_weighs_the_partitions_that_join_two_rows(seed, rows):
    labels, random = partitions(seed, rows)
    weights, some = random.random(len(labels)), random.integers(rows, size=7)
    expected = np.tensordot(weights, joined(labels), 1)
    assert np.allclose(co_association(labels, weights), expected)
    assert np.allclose(co_association(labels, weights, some), expected[:, some])


@cases
def test_cluster_sums_are_a_product_with_the_members(seed, rows):
    labels, random = partitions(seed, rows)
    values, counts = random.normal(size=(rows, seed % 40 + 1)), labels.max(axis=1) + 1
    clusters = labels + (counts.cumsum() - counts)[:, None]
    expected = np.vstack([one_hot(own).T @ values for own in labels])
    assert np.allclose(cluster_sums(clusters, values), expected, atol=1e-4)


@cases
def test_links_are_those_of_the_graph_of_clusters(seed, rows):
    labels, random = partitions(seed, rows)
    neighbours = random.integers(rows, size=(rows, 3))
    graph, expected = np.eye(rows)[neighbours].sum(axis=1), []
    for members in map(one_hot, labels):
        edges = members.T @ (graph + graph.T) @ members
        volumes, within = edges.sum(axis=1), edges.diagonal()
        links = (edges - np.diag(within)) * (1 / volumes[:, None] + 1 / volumes)
        expected.append([volumes, within, links.max(axis=1)])
    assert cluster_links(labels, neighbours) == pytest.approx(np.hstack(expected))
