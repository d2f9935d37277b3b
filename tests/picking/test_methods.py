"""The pool's own methods and measures, against the libraries'."""

import igraph
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import laplacian, minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_blobs
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.mixture import GaussianMixture

from clustune.core.layout import Layout
from clustune.kernels.louvain import louvain
from clustune.picking.centres import k_means, mixture
from clustune.picking.geometry import Cloud
from clustune.picking.graphs import smooth_vectors
from clustune.picking.measures import MEASURES, Partitions, measure
from clustune.picking.representations import represent
from clustune.picking.trees import AVERAGE, WARD, Tree
from clustune.picking.views import View, apply
from clustune.scoring.agreement import agreements

seeds = st.integers(0, 10**6)
DIGITS = View(load_digits().data[:500]).components().normalized().points


@settings(max_examples=15)
@given(seeds, st.integers(6, 80))
def test_trees_and_neighbours_are_scipys(seed, rows):
    X = np.random.default_rng(seed).normal(size=(rows, 3))
    cloud, exact = Cloud(X), cdist(X, X)
    assert np.array_equal(cloud.neighbours, exact.argsort()[:, :15])
    core = np.sort(exact)[:, 3]
    reachability = np.triu(np.maximum(exact, np.maximum.outer(core, core)) + 1e-3 * exact, 1)
    shortest = minimum_spanning_tree(reachability).sum()
    assert cloud.spanning_tree(3)[1].sum() == pytest.approx(shortest, rel=2e-3)
    trees = {name: Tree.of(cloud.distances, name) for name in (WARD, AVERAGE)}
    trees["single"] = Tree.spanning(*cloud.spanning_tree(0))
    for name, tree in trees.items():
        cuts = tree.cuts([2, 5], 1, cloud.distances)
        for count, labels in zip([2, 5], cuts, strict=True):
            assert ari(labels, fcluster(linkage(X, name), count, "maxclust")) == 1


def test_an_outlier_joins_a_cluster_and_is_none_itself():
    cloud = Cloud(np.array([[0.0, 0.1, 0.2, 5, 5.1, 5.2, 100]]).T)
    (labels,) = Tree.spanning(*cloud.spanning_tree(0)).cuts([2], 3, cloud.distances)
    assert ari(labels, [0, 0, 0, 1, 1, 1, 1]) == 1


@settings(max_examples=10)
@given(seeds)
def test_agreement_and_measures_are_the_libraries(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(60, 4))
    labels = np.array([random.permutation(60) % count for count in (2, 7, 31)], np.int16)
    expected = [[ari(one, other) for other in labels] for one in labels]
    assert np.allclose(agreements(labels), expected)
    assert np.allclose(agreements(labels[:1], labels), expected[:1])
    cloud = Cloud(X)
    graph = igraph.Graph([(i, j) for i in range(60) for j in cloud.neighbours[i, 1:11]])
    for one, values in zip(labels, measure(cloud, Partitions(labels)), strict=True):
        found, count = dict(zip(MEASURES, values, strict=True)), one.max() + 1
        assert found["silhouette"] == pytest.approx(metrics.silhouette_score(X, one), abs=1e-5)
        assert found["modularity"] == pytest.approx(graph.modularity(one), abs=1e-5)
        ratio = found["explained"] / (1 - found["explained"]) * (60 - count) / (count - 1)
        assert ratio == pytest.approx(metrics.calinski_harabasz_score(X, one), rel=1e-3)


def test_k_means_and_mixtures_end_where_scikit_learn_does():
    X, y = make_blobs(400, 2, centers=[[0, 0], [4, 0], [0, 4]], random_state=0)
    X = X @ [[1, 0.8], [0, 0.6]]
    means = [X[y == label].mean(axis=0) for label in range(3)]
    assert ari(k_means(X, y), KMeans(3, init=means, tol=0).fit_predict(X)) == 1
    for form in ("full", "tied"):
        expected = GaussianMixture(3, covariance_type=form, means_init=means, random_state=0)
        assert ari(mixture(X, y, form == "tied"), expected.fit_predict(X)) > 0.95


def test_graph_methods_match_exact_ones():
    cloud, random = Cloud(DIGITS), np.random.default_rng(0)
    graph = cloud.graph(15)
    theirs = igraph.Graph.Weighted_Adjacency(graph.toarray(), "undirected")
    best = theirs.community_leiden("modularity", "weight", n_iterations=-1).membership
    ours = theirs.modularity(louvain(graph, 1), "weight")
    assert ours > theirs.modularity(best, "weight") - 0.005
    exact = np.linalg.eigh(laplacian(graph.toarray(), normed=True))[1][:, :10]
    assert np.linalg.norm(exact.T @ smooth_vectors(graph, 20, random)[:, :10]) ** 2 > 9.8
    assert trustworthiness(DIGITS, cloud.layout(graph, random, 2)) > 0.97


def test_components_keep_what_pca_keeps():
    X = np.random.default_rng(0).normal(size=(200, 300)) / np.arange(1, 301)
    found = View(X).components(20).points.var(axis=0, ddof=1)
    assert found == pytest.approx(PCA(20, svd_solver="full").fit(X).explained_variance_, rel=0.01)


RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("kind", "X"),
    {
        "few dimensions": RANDOM.lognormal(size=(120, 2)),
        "table": np.c_[RANDOM.lognormal(size=(120, 6)), np.ones(120)],
        "wide": RANDOM.random((120, 600)),
        "embeddings": RANDOM.normal(size=(120, 384)),
        "series": RANDOM.normal(size=(120, 40)).cumsum(axis=1),
        "counts": RANDOM.poisson(0.3, (120, 150)) * 1.0,
    }.items(),
)
def test_each_kind_is_told_and_its_views_treat_a_row_alone_as_among_others(kind, X):
    found, _, views = represent(X, Layout.of_numbers(X.shape[1]), np.random.default_rng(0))
    assert found == kind
    for view in views.values():
        assert np.allclose(apply(view.operations, X[7:8]), view.points[7:8], atol=1e-6)
