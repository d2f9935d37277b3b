"""DBCV against its definition."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from clustune.kernels.dbcv import dbcv
from clustune.kernels.spanning_tree import spanning_tree


def by_definition(distances, labels, features):
    mates = (labels[:, None] == labels) & (distances > 0)
    density = (np.where(mates, distances, np.inf) ** -features).sum(axis=1)
    core = (density / mates.sum(axis=1)) ** (-1 / features)
    reach = np.maximum(distances, np.maximum.outer(core, core))
    inner, sparseness = np.zeros(len(labels), bool), []
    for cluster in range(labels.max() + 1):
        members = np.flatnonzero(labels == cluster)
        parents = spanning_tree(reach, members, np.zeros(len(members)))[0]
        ends = np.array([members[1:], members[parents]])
        inner[members] = np.bincount(ends.ravel())[members] > (len(members) > 2)
        kept = ends[:, inner[ends].all(axis=0)]
        sparseness.append(reach[tuple(kept if kept.size else ends)].max())
    total = 0
    for cluster, within in enumerate(sparseness):
        own = labels == cluster
        between = reach[inner & own][:, inner & ~own].min()
        total += own.mean() * (between - within) / max(between, within)
    return total


@given(st.integers(0, 999), st.integers(1, 12), st.lists(st.integers(2, 25), min_size=3))
def test_it_follows_its_definition(seed, features, sizes):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(np.arange(len(sizes)) - 1, sizes))
    X = random.normal(size=(len(labels), features)) + seed % 4 * labels[:, None]
    expected = by_definition(cdist(X, X), labels, features)
    assert dbcv(cdist(X, X), labels, features) == pytest.approx(expected, abs=1e-6)


def test_clusters_of_copies_are_perfect():
    labels = np.arange(12) % 3
    assert dbcv(1.0 * (labels[:, None] != labels), labels, 2) == 1
