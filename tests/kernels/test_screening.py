"""The screened search against brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from clustune.kernels import screening
from clustune.kernels.screening import Points, Screen


@st.composite
def screens(draw):
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    n, features = draw(st.sampled_from([2, 9, 33, 900])), draw(st.sampled_from([1, 3, 16, 40]))
    X = rng.normal(size=(n, features))
    kinds = [X, X.round(), X[rng.integers(0, n, n)], X + 1e3 * (X[:, :1] > 0), 0 * X, 1e-30 * X]
    boxed = draw(st.booleans())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screening, "_suit_boxes", lambda rows: boxed)
        return Screen(kinds[draw(st.integers(0, len(kinds) - 1))])


def assert_cheapest(costs, chosen, tied, margin):
    assert costs[np.arange(len(costs)), chosen] == pytest.approx(costs.min(axis=1), rel=1e-12)
    least = np.sort(np.column_stack([costs, np.full(len(costs), np.inf)]))
    assert np.array_equal(tied, least[:, 1] - least[:, 0] <= margin)


@given(screens(), st.booleans())
def test_each_point_finds_the_cheapest_other_as_brute_force_does(screen, weighted):
    X, asking = screen.rows, np.arange(len(screen.rows))[::-2].copy()
    weights = 1 / (1 + weighted * np.random.default_rng(0).integers(0, 50, len(X)))
    costs = cdist(X, X, "sqeuclidean") / np.add.outer(weights, weights)
    np.fill_diagonal(costs, np.inf)
    points = Points(X, weights)
    assert_cheapest(costs[asking], *screen.cheapest(points, asking, points), screen.tie)


@given(screens())
def test_rows_find_their_nearest_centre_however_bad_the_guess(screen):
    X, rng = screen.rows, np.random.default_rng(0)
    centres = (X[::2] + X[::-2]) / 2
    rows, targets = Points(X, np.ones(len(X))), Points(centres, np.zeros(len(centres)))
    found = screen.cheapest(rows, np.arange(len(X)), targets, rng.integers(0, len(centres), len(X)))
    assert_cheapest(cdist(X, centres, "sqeuclidean"), *found, screen.tie)


def test_boxes_are_for_rows_whose_neighbours_show_on_the_leading_axes():
    rng = np.random.default_rng(0)
    flat = rng.normal(size=(3000, 8)) @ rng.normal(size=(8, 100))
    blobs = rng.normal(size=(3000, 100)) + 9 * rng.normal(size=(3, 100))[rng.integers(0, 3, 3000)]
    assert Screen(flat)._axes is not None
    assert Screen(blobs)._axes is None


def test_a_search_reaches_every_box_of_a_large_tree():
    screen = Screen(np.random.default_rng(0).normal(size=(40_000, 3)))
    points = Points(screen.rows, np.ones(40_000))
    chosen = screen.cheapest(points, np.arange(40_000), points)[0]
    assert np.array_equal(chosen, KDTree(screen.rows).query(screen.rows, 2)[1][:, 1])
