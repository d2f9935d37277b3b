"""Ward's merges by rounds against scipy's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from clustune.kernels.screening import Screen
from clustune.kernels.union_find import as_linkage, components
from clustune.kernels.ward import ward_merges

SHAPES = st.tuples(st.sampled_from([2, 3, 40, 600]), st.sampled_from([1, 5, 30, 140]))


@given(st.integers(0, 999), SHAPES, st.booleans())
def test_the_merges_are_scipys(seed, shape, duplicates):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=shape)
    screen = Screen(X[rng.integers(0, len(X), len(X))] if duplicates else X)
    merges, any_tie = ward_merges(screen.rows, screen)
    expected = hierarchy.ward(screen.rows)
    assert merges[:, 2] == pytest.approx(expected[:, 2], abs=1e-6)
    if not duplicates:
        assert as_linkage(merges) == pytest.approx(expected)
        assert not any_tie or shape[1] == 1


@given(st.integers(0, 999))
def test_on_a_lattice_it_reports_ties_and_joins_every_point(seed):
    screen = Screen(np.random.default_rng(seed).integers(0, 4, (300, 3)).astype(float))
    merges, any_tie = ward_merges(screen.rows, screen)
    assert any_tie
    assert len(set(components(merges, 300))) == 1
