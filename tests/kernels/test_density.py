"""The shared graph, DBSCAN and HDBSCAN against brute force and the libraries."""

import numpy as np
import pytest
from hdbscan import HDBSCAN
from hdbscan.hdbscan_ import _tree_to_labels
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import DBSCAN

from clustune.kernels.condensed_tree import hdbscan_labels
from clustune.kernels.density import dbscan_labels, reachability_merges
from clustune.kernels.graph import build_graph
from clustune.kernels.nearest import neighbour_lists
from clustune.scoring.external import similarity

pytestmark = pytest.mark.filterwarnings("ignore")
EPSILONS = st.sampled_from([0.0, 0.7, 1.0, 1.5, 4.0])


@st.composite
def matrices(draw, kinds=("smooth", "duplicates", "lattice"), most=260):
    random = np.random.default_rng(draw(st.integers(0, 999)))
    n, features = draw(st.sampled_from([3, 4, 9, 40, 130, most])), draw(st.integers(2, 9))
    kind, groups = draw(st.sampled_from(kinds)), draw(st.sampled_from([3, 12]))
    if kind == "lattice":
        return random.integers(-1, 2, (n, features)).astype(float)
    centres = 4 * random.normal(size=(groups, features))
    X = random.normal(size=(n, features)) + centres[random.integers(0, groups, n)]
    return X[random.integers(0, n, n)] if kind == "duplicates" else X


@given(matrices(most=700), st.sampled_from([1, 3, 8, 100]), st.integers(0, 99))
def test_the_graph_holds_a_minimum_spanning_tree_for_every_k(X, listed, k):
    graph, distances = build_graph(X, neighbour_lists(X, k=listed), 1), cdist(X, X)
    k = 1 + k % graph["neighbours"].shape[1]
    core = np.sort(distances)[:, k].copy()
    reach = np.maximum(distances, np.maximum.outer(core, core))
    expected = hierarchy.linkage(squareform(reach, checks=False), "single")[:, 2]
    merges = reachability_merges(graph["edges"], graph["lengths"], graph["neighbours"], core, k)
    assert merges[:, 2] == pytest.approx(expected)
    assert reach[tuple(merges[:, :2].astype(int).T)] == pytest.approx(expected)


@given(matrices(), st.sampled_from([0.3, 1.1, 2.1, 5.1]), st.integers(2, 9))
def test_dbscan_is_scikit_learns_even_with_short_lists(X, eps, min_samples):
    graph = build_graph(X, neighbour_lists(X, k=8), 1)
    is_core = (cdist(X, X) <= eps).sum(axis=1) >= min_samples
    edges = graph["edges"][graph["lengths"] <= eps]
    labels = dbscan_labels(edges, is_core, graph["neighbours"], graph["distances"], eps)
    assert np.array_equal(labels, DBSCAN(eps, min_samples=min_samples).fit_predict(X))


@given(matrices(("smooth", "duplicates")), st.integers(1, 12), st.integers(2, 20), EPSILONS)
def test_hdbscan_selects_as_the_package_does_from_the_same_tree(X, k, min_size, epsilon):
    model = HDBSCAN(min_size, k, cluster_selection_epsilon=epsilon, core_dist_n_jobs=1).fit(X)
    labels = hdbscan_labels(model.single_linkage_tree_.to_numpy(), min_size, epsilon)
    assert similarity(labels, model.labels_) == 1


@given(matrices(), st.integers(1, 12), st.integers(2, 20), st.sampled_from([0.0, 0.7, 1.5, 3.0]))
def test_hdbscan_settles_tied_stabilities_as_the_package_does(X, k, min_size, epsilon):
    """With heights that are powers of two all sums are exact. Otherwise rounding settles ties.

    No epsilon here equals a height, where the package may choose otherwise.
    """
    tree = HDBSCAN(min_size, k, core_dist_n_jobs=1).fit(X).single_linkage_tree_.to_numpy()
    tree[:, 2] = 2 ** np.log2(tree[:, 2]).round()
    expected = _tree_to_labels(X, tree, min_size, cluster_selection_epsilon=epsilon)[0]
    assert similarity(hdbscan_labels(tree, min_size, epsilon), expected) == 1
