"""Many groups are told from the stripes that rounding makes."""

import numpy as np
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari

from clustune.core.layout import Layout
from clustune.picking.many_groups import many_groups


def found_in(X):
    return many_groups(X, Layout.of_numbers(X.shape[1]), np.arange(len(X)), None)


def test_ages_in_whole_years_are_no_groups_beside_answers_on_a_scale():
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(18, 85, 3000), random.integers(1, 6, (3000, 4))]) * 1.0
    assert found_in(X) is None


def test_groups_of_rounded_values_are_found():
    X, group = make_blobs(3000, 6, centers=60, cluster_std=2, center_box=(0, 100), random_state=0)
    assert ari(found_in(X.round())(X.round()), group) > 0.99
