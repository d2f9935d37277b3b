"""The neighbour search against brute force."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from clustune.kernels import nearest
from clustune.kernels.nearest import nearest_among, neighbour_lists

KINDS = ["smooth", "copies", "lattice", "tight", "far", "tiny", "outlier", "equal"]


@st.composite
def rows(draw, features=(6, 20, 300)):
    random = np.random.default_rng(draw(st.integers(0, 999)))
    n, width = draw(st.sampled_from([2, 3, 9, 130, 600])), draw(st.sampled_from(features))
    X = random.normal(size=(n, width))
    match draw(st.sampled_from(KINDS)):
        case "copies":
            return X[random.integers(0, min(n, 5), n)]
        case "lattice":
            return X.round().clip(-1, 1)
        case "tight":
            return X[random.integers(0, 2, n)] + 1e-6 * X
        case "far":
            return 1e40 * (X + 1e6)
        case "tiny":
            return 1e-60 * X
        case "outlier":
            X[-1] *= 1e30
        case "equal":
            X[:] = 1
    return X


def assert_nearest(found, distances, ties=True):
    expected = distances.argsort(kind="stable")[:, : found["neighbours"].shape[1]]
    for neighbours in (expected, found["neighbours"]):
        measured = np.take_along_axis(distances, neighbours, 1)
        assert np.allclose(found["distances"], measured, rtol=1e-14, atol=0)
    assert not ties or np.array_equal(found["neighbours"], expected)


@given(rows(), st.sampled_from([1, 2, 7, 1000]), st.integers(1, 2))
def test_queries_get_what_brute_force_finds_with_the_earliest_of_any_tie(X, k, threads):
    points = X[::2]
    found = nearest_among(X, points, min(k, len(points)), threads)
    assert_nearest(found, cdist(X, points))


@given(rows(), st.sampled_from([1, 14, 100]))
def test_no_point_is_its_own_neighbour(X, k):
    found = neighbour_lists(X, k=k)
    assert found["neighbours"].shape == (len(X), min(k, len(X) - 1))
    assert_nearest(found, cdist(X, X) + np.diag(np.full(len(X), np.inf)))


@given(rows(features=(1, 2, 5)))
def test_a_tree_finds_neighbours_as_near_as_brute_force_does(X):
    assert_nearest(nearest_among(X, X[::2], 1), cdist(X, X[::2]), ties=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nearest, "_TREE_ROWS", 0)
        found = neighbour_lists(X)
    assert_nearest(found, cdist(X, X) + np.diag(np.full(len(X), np.inf)), ties=False)


@given(rows(features=(2, 20, 300)))
def test_a_query_gets_the_same_answer_alone_as_among_others(X):
    k = min(7, len(X))
    together, alone = nearest_among(X, X, k), nearest_among(X[-1:], X, k)
    assert all(np.array_equal(together[name][-1:], alone[name]) for name in alone)


@pytest.mark.parametrize("features", [2, 20])
def test_a_query_too_far_to_measure_is_infinitely_far(features):
    points = np.random.default_rng(0).normal(size=(50, features))
    found = nearest_among(np.full((1, features), 1e200), points, 1)
    assert (found["neighbours"].item(), found["distances"].item()) == (0, np.inf)


def test_it_does_without_numba():
    code = "import sys, clustune.kernels.nearest; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
