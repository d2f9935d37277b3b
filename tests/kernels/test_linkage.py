"""The merges against scipy's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from clustune.algorithms.hac import LINKAGES
from clustune.kernels.cluster_rows import row_pool
from clustune.kernels.linkage import merge_distances, merge_points
from clustune.kernels.union_find import as_linkage

pytestmark = pytest.mark.filterwarnings("ignore::scipy.cluster.hierarchy.ClusterWarning")


@st.composite
def points(draw, kinds=("smooth", "duplicates", "lattice")):
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    shape = draw(st.sampled_from([2, 3, 4, 9, 40, 128, 300])), draw(st.integers(1, 9))
    kind = draw(st.sampled_from(kinds))
    X = rng.integers(-1, 2, shape).astype(float) if kind == "lattice" else rng.normal(size=shape)
    return X[rng.integers(len(X), size=len(X))] if kind == "duplicates" else X


def trees(X, linkage, dtype=np.float64):
    """From the points, and from both forms of their table, all in one room."""
    condensed, room = pdist(X).astype(dtype), row_pool(len(X), dtype)
    yield as_linkage(merge_points(X, linkage, room))
    for table in (condensed, squareform(condensed)):
        yield as_linkage(merge_distances(table, len(X), linkage, room))


@given(points())
def test_every_tree_is_scipys_to_the_last_bit(X):
    for linkage in LINKAGES:
        expected = hierarchy.linkage(X, linkage)
        assert all(np.array_equal(tree, expected) for tree in trees(X, linkage))


@pytest.mark.parametrize(
    "line",
    [0.99 ** np.arange(700), (np.arange(700) // 2 * 10 + np.arange(700) % 2).astype(float)],
    ids=["one long chain", "all pair off"],
)
def test_the_room_is_enough_where_most_rows_are_kept(line):
    for linkage in LINKAGES:
        expected = hierarchy.linkage(line[:, None], linkage)
        assert all(np.array_equal(tree, expected) for tree in trees(line[:, None], linkage))


@given(points(kinds=["smooth"]))
def test_in_float32_the_heights_are_close(X):
    for linkage in LINKAGES:
        expected = np.sort(hierarchy.linkage(X, linkage)[:, 2])
        for tree in trees(X, linkage, np.float32):
            assert np.allclose(np.sort(tree[:, 2]), expected, rtol=1e-4)
