"""The pool's trees, where they are too large for scipy to be quick."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score as ari

from clustune.picking import trees


def cuts(table, rule, counts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trees, "LIBRARY_ROWS", 0)
        return list(trees.Tree.of(table, rule).cuts(counts, 1, table))


@given(st.integers(0, 999), st.integers(6, 150))
def test_the_cuts_are_scipys(seed, rows):
    X = np.random.default_rng(seed).normal(size=(rows, 3))
    for rule in (trees.WARD, trees.AVERAGE, "single"):
        for count, labels in zip([2, 5], cuts(cdist(X, X), rule, [2, 5]), strict=True):
            assert ari(labels, fcluster(linkage(X, rule), count, "maxclust")) == 1


def test_rounding_that_leads_from_neighbour_to_neighbour_in_a_circle_does_no_harm():
    table = np.full((6, 6), 5, np.float32)
    table[:3, :3] = table[3:, 3:] = 1
    table[[0, 1, 2], [1, 2, 0]] = np.nextafter(np.float32(1), 0)
    (labels,) = cuts(table, trees.AVERAGE, [2])
    assert ari(labels, [0, 0, 0, 1, 1, 1]) == 1
