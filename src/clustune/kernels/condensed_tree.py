"""HDBSCAN's clusters from its hierarchy: condense the tree, and choose by excess of mass."""

import numpy as np

from clustune.kernels.compiling import kernel


def hdbscan_labels(tree: np.ndarray, min_size: int, epsilon: float) -> np.ndarray:
    """Each point's cluster or -1, from a linkage matrix."""
    n, tree = len(tree) + 1, np.ascontiguousarray(tree)
    sizes, owner = np.append(np.ones(n), tree[:, 3]), np.full(2 * n - 1, -1)
    parent, birth, stability = np.full(n, -1), np.zeros(n), np.zeros(n)
    count = _condense(tree, sizes, min_size, owner, parent, birth, stability)
    labels = _select(
        parent[:count].tolist(), birth[:count].tolist(), stability[:count].tolist(), epsilon
    )
    return np.array([*labels, -1])[owner[:n]]  # The last is for points that have no owner.


@kernel("(f8[:, ::1], f8[::1], i8, i8[::1], i8[::1], f8[::1], f8[::1])")
def _condense(
    tree: np.ndarray,
    sizes: np.ndarray,
    min_size: int,
    owner: np.ndarray,
    parent: np.ndarray,
    birth: np.ndarray,
    stability: np.ndarray,
) -> int:
    """Find the clusters of `min_size` points or more, children first, and return their number.

    Each node gets its `owner`, the smallest cluster that holds it. Each cluster gets its `parent`,
    the height of its `birth` from that, and its `stability`.
    """
    n, count = len(tree) + 1, 0
    for step in range(n - 1):
        a, b, node = int(tree[step, 0]), int(tree[step, 1]), n + step
        if sizes[node] < min_size:
            continue
        density = 1 / tree[step, 2]
        if (owner[a] < 0) != (owner[b] < 0):  # A few points fall out of a cluster, which lives on.
            small, large = (a, b) if owner[a] < 0 else (b, a)
            owner[node] = owner[large]
            stability[owner[node]] += density * sizes[small]
            continue
        owner[node], stability[count] = count, density * sizes[node]
        for child in (a, b):
            if owner[child] >= 0:
                parent[owner[child]], birth[owner[child]] = count, tree[step, 2]
                stability[owner[child]] -= density * sizes[child]
        count += 1
    for step in range(n - 2, -1, -1):
        for side in range(2):
            if owner[int(tree[step, side])] < 0:
                owner[int(tree[step, side])] = owner[n + step]
    return count


def _select(
    parent: list[int], birth: list[float], stability: list[float], epsilon: float
) -> list[int]:
    """Each cluster's label. The root is last, and never chosen."""
    root = len(parent) - 1
    below, chosen = [0.0] * len(parent), [False] * len(parent)
    for cluster in range(root):
        chosen[cluster] = not below[cluster] > stability[cluster]
        below[parent[cluster]] += stability[cluster] if chosen[cluster] else below[cluster]
    # A cluster that splits off below epsilon gives way to its first ancestor from above it.
    yielding = [False] * len(parent)
    for cluster in range(root):
        starts = chosen[cluster] and birth[cluster] < epsilon
        if starts or yielding[cluster]:
            chosen[cluster] = True
            yielding[parent[cluster]] |= birth[cluster] <= epsilon
    labels, count = [-1] * len(parent), 0
    for cluster in reversed(range(root)):
        labels[cluster] = labels[parent[cluster]]
        if chosen[cluster] and labels[cluster] < 0:
            labels[cluster], count = count, count + 1
    return labels
