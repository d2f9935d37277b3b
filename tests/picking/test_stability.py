"""Resampled runs, and the rounding step of a column."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from clustune.core.layout import Layout
from clustune.picking.pool import make_pool
from clustune.picking.repeats import rounding_steps
from clustune.picking.resampling import Rerun


def test_a_targets_runs_depend_neither_on_the_other_targets_nor_on_threads():
    X, blob = make_blobs(90, 4, random_state=0)
    pool, rows = make_pool(X), np.arange(len(X))
    targets = np.array([blob, blob // 2, 2 * blob + (X[:, 0] > np.median(X[:, 0]))])
    given = pool, np.zeros(len(pool.candidates)), X, Layout.of_numbers(4), rows, rows, True, 0
    together = Rerun(*given, threads=2)(targets, ["asked"] * 3)
    for target, runs in zip(targets, together, strict=True):
        assert runs.shape == (16, 90)
        assert np.array_equal(Rerun(*given, threads=1)(target[None], ["asked"])[0], runs)


@given(st.integers(0, 999), st.integers(1, 30), st.sampled_from([0, 0.5]))
def test_a_rounding_step_is_a_quantile_of_the_gaps_between_values(seed, rows, quantile):
    X = (np.random.default_rng(seed).normal(size=(rows, 4)) * [0, 0.4, 3, 100]).round()
    gaps = (np.diff(np.unique(column)) for column in X.T)
    expected = [np.quantile(own, quantile, method="lower") if len(own) else 0 for own in gaps]
    assert list(rounding_steps(X, quantile)) == expected
