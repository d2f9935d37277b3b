"""BIRCH's tree against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import Birch

from clustune.kernels.cf_tree import FeatureTree
from clustune.kernels.distances import in_unit_ball, squared_table

SEEDS, THRESHOLDS = st.integers(0, 999), st.sampled_from([1e-4, 0.6, 1.2, 2, 99])
BRANCHINGS = st.sampled_from([2, 3, 5, 12, 60, 10**6])


def rows(seed, kind):
    rng = np.random.default_rng(seed)
    n, features = rng.choice([1, 3, 40, 300, 600]), rng.integers(1, 9)
    if kind == "lattice":
        return rng.integers(-2, 3, (n, features)).astype(float)
    X = rng.normal(size=(n, features)) + 4 * rng.normal(size=(3, features))[rng.integers(0, 3, n)]
    return {"smooth": X, "duplicates": X[rng.integers(0, n, n)], "far": X + 1e4}[kind]


def in_order(centroids):
    """Rounding decides which half of a split comes first in the library."""
    return centroids[np.lexsort(centroids.T)]


def with_table(X):
    points, radius = in_unit_ball(X)
    return FeatureTree(X, squared_table(points), radius)


@given(
    SEEDS,
    st.sampled_from(["smooth", "duplicates"]),
    THRESHOLDS,
    BRANCHINGS.filter(lambda b: b < 99),
)
def test_the_subclusters_are_scikit_learns(seed, kind, threshold, branching):
    X = rows(seed, kind)
    library = Birch(threshold=threshold, branching_factor=branching, n_clusters=None).fit(X)
    found = FeatureTree(X).subclusters(threshold, branching)
    assert in_order(found.centroids()) == pytest.approx(in_order(library.subcluster_centers_))


@given(SEEDS, st.sampled_from(["smooth", "duplicates", "lattice", "far"]), THRESHOLDS, BRANCHINGS)
def test_a_table_changes_nothing_even_where_distances_tie(seed, kind, threshold, branching):
    X = rows(seed, kind)
    plain, quick = (tree(X).subclusters(threshold, branching) for tree in (FeatureTree, with_table))
    assert np.array_equal(quick.home, plain.home)
    assert np.array_equal(quick.centroids(), plain.centroids())


@given(SEEDS, THRESHOLDS, BRANCHINGS)
def test_each_subcluster_sums_up_its_rows_whatever_tree_came_before(seed, threshold, branching):
    tree = FeatureTree(X := rows(seed, "duplicates"))
    tree.subclusters(0.3, 4)
    found = tree.subclusters(threshold, branching)
    groups = [X[found.home == number] for number in range(len(found))]
    assert found.sizes.tolist() == [len(group) for group in groups]
    assert found.centroids() == pytest.approx(np.array([group.mean(axis=0) for group in groups]))
    assert found.radii == pytest.approx([group.var(axis=0).sum() for group in groups], abs=1e-9)


def test_a_lopsided_tree_gets_more_room():
    X = np.random.default_rng(0).normal(size=(900, 60)) * np.geomspace(1, 1e6, 900)[:, None]
    library = Birch(threshold=0.01, branching_factor=20, n_clusters=None).fit(X)
    found = FeatureTree(X).subclusters(0.01, 20)
    assert np.array_equal(in_order(found.centroids()), in_order(library.subcluster_centers_))
