"""One graph that holds every edge a density clustering can need (CORE-SG, Neto et al. 2022).

It is each point's K nearest neighbours, plus the spanning tree under mutual reachability at K.
Any other edge is longer than both ends' core distances, so the tree has a path as good.
"""

from functools import partial

import numpy as np

from clustune.kernels.distances import paired_distances, squared_norms
from clustune.kernels.threads import in_parallel
from clustune.kernels.union_find import components
from clustune.native import compiled
from clustune.storage.arrays import Arrays

_BLOCK, _PART = 256, 2048


def build_graph(X: np.ndarray, lists: Arrays, threads: int) -> Arrays:
    """The `lists` of `nearest.neighbour_lists`, and all `edges` by rising `lengths`."""
    neighbours, distances = lists["neighbours"], lists["distances"]
    centred = X - X.mean(axis=0)  # BLAS distances lose precision far from the origin.
    bridges = _bridges(
        centred, squared_norms(centred), neighbours, distances[:, -1].copy(), threads
    )
    rows = np.arange(len(X), dtype=np.int32)[:, None]
    once = (rows < neighbours) | (distances >= distances[neighbours, -1])  # Else both list it.
    listed = np.column_stack([np.broadcast_to(rows, once.shape)[once], neighbours[once]])
    edges = np.vstack([listed, bridges.astype(np.int32)])
    lengths = np.append(distances[once], paired_distances(X, bridges))
    order = np.argsort(lengths, kind="stable")
    return lists | {"edges": edges[order], "lengths": lengths[order]}


def _bridges(
    X: np.ndarray, norms: np.ndarray, neighbours: np.ndarray, core: np.ndarray, threads: int
) -> np.ndarray:
    """The spanning tree's edges that the neighbour lists may lack.

    No edge at a point weighs less than its core distance, so its edge to a denser neighbour is in
    the tree. That leaves few basins, which Prim's algorithm joins a whole basin at a time.
    """
    n = len(X)
    rank = np.argsort(np.argsort(core, kind="stable"))
    densest = neighbours[np.arange(n), rank[neighbours].argmin(axis=1)]
    uphill = np.flatnonzero(rank[densest] < rank)
    basin = components(np.column_stack([uphill, densest[uphill]]).astype(float), n)
    outside, points, floor = np.arange(n), X, core**2
    reach, source, waiting = np.full(n, np.inf), np.zeros(n, np.int64), np.ones(n, bool)
    bridges: list[tuple[int, int]] = []
    joining = basin[0]
    while True:
        waiting &= basin[outside] != joining
        if not waiting.any():
            return np.array(bridges, np.int64).reshape(-1, 2)
        if waiting.mean() < 0.8:
            outside, points, reach, source = (a[waiting] for a in (outside, points, reach, source))
            waiting = waiting[waiting]
        members = np.flatnonzero(basin == joining)
        theirs = points, norms[outside], floor[outside], reach, source
        parts = [
            [a[start : start + _PART] for a in theirs] for start in range(0, len(points), _PART)
        ]
        in_parallel(partial(_approach, X[members], members, norms, floor), parts, threads)
        place = np.where(waiting, reach, np.inf).argmin()
        bridges.append((source[place], outside[place]))
        joining = basin[outside[place]]


def _approach(
    own: np.ndarray,
    members: np.ndarray,
    norms: np.ndarray,
    floor: np.ndarray,
    part: list[np.ndarray],
) -> None:
    for start in range(0, len(members), _BLOCK):
        block = slice(start, start + _BLOCK)
        compiled.relax(own[block] @ part[0].T, members[block], norms, floor, *part[1:])
