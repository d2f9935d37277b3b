"""The descent against the same steps in numpy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from clustune.kernels.graph_layout import _descend, lay_out


@given(st.integers(0, 999), st.integers(2, 12))
def test_each_edge_pulls_once_and_is_pushed_thrice(seed, n):
    random = np.random.default_rng(seed)
    places = random.normal(size=(n, 4)).astype(np.float32)
    edges = np.array([random.choice(n, 2, replace=False) for _ in range(5)], np.uint32)
    strangers, Y = random.integers(n, size=(5, 3), dtype=np.uint32), places.astype(float)
    for (i, j), others in zip(edges, strangers, strict=True):
        gap = Y[i] - Y[j]
        Y[[i, j]] += np.outer([-0.1, 0.1], gap / (1 + gap @ gap))
        for other in others:
            gap = Y[i] - Y[other]
            Y[i] += 0.1 * gap / ((0.05 + gap @ gap) * (1 + gap @ gap))
    _descend(places, edges, strangers, 0.1)
    assert np.allclose(places, Y, atol=1e-4)


@given(st.integers(0, 999), st.integers(2, 4))
def test_cliques_gather_apart(seed, width):
    together = np.kron(np.eye(3), np.ones((20, 20)))
    start = np.random.default_rng(seed).normal(size=(60, width))
    places = lay_out(start, sparse.csr_array(together - np.eye(60)), 50)
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    assert places.shape == start.shape
    assert distances[together > 0].max() < distances[together == 0].min()
