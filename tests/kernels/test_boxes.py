"""The blocks and their boxes against brute force. test_screening.py has the search in them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from clustune.kernels.boxes import AXES, LANES, boxed


@given(st.integers(0, 999), st.sampled_from([1, 32, 33, 2500]), st.sampled_from([0, 0.4, 1e3]))
def test_each_point_is_in_one_block_and_inside_its_boxes(seed, n, spread):
    rng = np.random.default_rng(seed)
    points, weights = (spread * rng.normal(size=(n, 20))).round(), rng.random(n)
    boxes, block_of = boxed(points, weights)
    values = np.column_stack([points[:, :AXES], weights]).astype(np.float32)
    for b, block in enumerate(boxes.blocks):
        own = np.flatnonzero(block_of == b)
        members = boxes.members[b, : len(own)]
        assert np.array_equal(np.sort(members), own)
        assert np.array_equal(block.reshape(-1, LANES).T[: len(own)], values[members])
    for level, box_of in ((boxes.groups, block_of), (boxes.top, block_of // LANES)):
        corners = level.reshape(len(level), 2, AXES + 1, LANES)
        for box in np.unique(box_of):
            inside, (low, high) = values[box_of == box], corners[box // LANES, ..., box % LANES]
            assert np.array_equal(low, inside.min(axis=0))
            assert np.array_equal(high, inside.max(axis=0))
