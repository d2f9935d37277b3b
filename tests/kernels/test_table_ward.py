"""Ward's merges from a table against scipy's and scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.cluster import Birch

from clustune.kernels.cf_tree import FeatureTree
from clustune.kernels.distances import in_unit_ball, squared_table
from clustune.kernels.screening import tie_margin
from clustune.kernels.table_ward import TableWard
from clustune.kernels.union_find import components
from clustune.scoring.external import similarity


def by_table(X, threshold, branching):
    points, radius = in_unit_ball(X)
    table = squared_table(points)
    found = FeatureTree(X, table, radius).subclusters(threshold, branching)
    return found, TableWard(table, points, radius, tie_margin(X, radius))


def blobs(seed, n, features, apart):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, features))
    return X + apart * rng.normal(size=(3, features))[rng.integers(0, 3, n)]


@given(
    st.integers(0, 999),
    st.sampled_from([9, 64, 300]),
    st.sampled_from([0, 4, 300]),
    st.sampled_from([1e-4, 1, 2]),
    st.integers(2, 40),
)
def test_the_groups_are_scipys_and_the_nearest_brute_forces(seed, n, apart, threshold, k):
    found, ward = by_table(X := blobs(seed, n, 12, apart), threshold, 7)
    k, centroids = min(k, len(found) - 1), found.centroids()
    merges, assigned, _ = ward.merge(found, k)
    expected = hierarchy.fcluster(hierarchy.ward(centroids), k, "maxclust")
    assert similarity(components(merges, len(found)), expected) == 1
    sure = assigned >= 0
    assert np.array_equal(assigned[sure], cdist(X, centroids).argmin(axis=1)[sure])
    assert apart > 4 or sure.mean() > 0.95


@pytest.mark.parametrize("threshold, branching", [(0.01, 5), (8.5, 50), (11, 7), (13, 99)])
def test_the_features_decide_what_float32_cannot(threshold, branching):
    """Beside groups so far apart, the distances within one keep few of their digits."""
    found, ward = by_table(X := blobs(0, 900, 200, 20), threshold, branching)
    merges, assigned, ties = ward.merge(found, 12)
    expected = Birch(threshold=threshold, branching_factor=branching, n_clusters=12).fit_predict(X)
    assert ties == 0
    assert assigned.min() >= 0
    assert similarity(components(merges, len(found))[assigned], expected) == 1


def test_ties_are_counted():
    found, ward = by_table(np.indices((4, 4, 4), float).reshape(3, -1).T.copy(), 0.01, 50)
    assert ward.merge(found, 5)[2] > 0
