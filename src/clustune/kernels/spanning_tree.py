"""The shortest tree that connects some points, by Prim's algorithm on a table of distances."""

import numpy as np

from clustune.kernels.compiling import kernel


def spanning_tree(
    distances: np.ndarray, members: np.ndarray, core: np.ndarray, trace: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """For each member but the first, which is the root: its parent's place, and how far that is.

    `core` has a number for each member, and no edge counts as shorter than those of its ends.
    That makes many ties, which a `trace` of the plain distance breaks when it is added.
    """
    parents, lengths = np.zeros(len(members), np.int64), np.full(len(members), np.inf)
    grow = _GROW[distances.dtype]
    grow(distances, members, core, trace, np.arange(len(members)), parents, lengths)
    return parents[1:], lengths[1:]


def _grow(
    distances: np.ndarray,
    members: np.ndarray,
    core: np.ndarray,
    trace: float,
    outside: np.ndarray,
    parents: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """`outside` lists the members yet to join, in order, so that ties go to the earliest."""
    chosen = 0
    for waiting in range(len(members) - 1, 0, -1):
        newest, gap, shortest = outside[chosen], chosen, np.inf
        row, chosen = distances[members[newest]], 0
        for place in range(waiting):
            j = outside[place] = outside[place + (place >= gap)]
            plain = row[members[j]]
            length = max(plain, max(core[j], core[newest])) + trace * plain
            if length < lengths[j]:
                lengths[j], parents[j] = length, newest
            if lengths[j] < shortest:
                shortest, chosen = lengths[j], place


# The pool's tables are in float32, and to convert one would take longer than its tree.
_GROW = {
    np.dtype(real): kernel(f"({real}[:, ::1], i8[::1], f8[::1], f8, i8[::1], i8[::1], f8[::1])")(
        _grow
    )
    for real in ("f4", "f8")
}
