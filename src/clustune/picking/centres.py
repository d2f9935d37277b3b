"""k-means and Gaussian mixtures, from a given partition.

A pool takes hundreds of small fits, where scikit-learn's checks would cost more than the fit.
"""

import numpy as np

from clustune.core.costs import imported


def centres(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Labels run from 0, and none is unused."""
    sums = np.zeros((labels.max() + 1, points.shape[1]))
    np.add.at(sums, labels, points)
    return sums / np.bincount(labels)[:, None]


def k_means(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Lloyd's iterations, until under one row in a thousand moves. An empty cluster stays so."""
    n, count = len(points), labels.max() + 1
    rows = np.ones((n, points.shape[1] + 1), np.float32)  # The last column counts them.
    rows[:, :-1] = points - points.mean(axis=0)
    one_hot = np.ones(n, np.float32), labels.astype(np.int64), np.arange(n + 1)
    members = imported("scipy.sparse").csc_array(one_hot, (count, n))
    for _ in range(20):
        sums = members @ rows
        # The nearest centre c has the largest product of (x, 1) with (c, -|c|² / 2).
        factors = sums / np.maximum(sums[:, -1:], 1)
        factors[:, -1] = np.where(sums[:, -1], -(factors[:, :-1] ** 2).sum(axis=1) / 2, -1e30)
        labels = (rows @ factors.T).argmax(axis=1)
        if 1000 * np.count_nonzero(labels != members.indices) < n:
            break
        members.indices[:] = labels
    return labels


def mixture(points: np.ndarray, labels: np.ndarray, tied: bool) -> np.ndarray:
    """Twelve steps of EM. A small cluster's covariance leans on that of all; a tied one is it."""
    points = points.astype(float)
    (rows, width), shares = points.shape, np.eye(labels.max() + 1)[labels].T
    products = (points[:, :, None] * points[:, None]).reshape(rows, -1)
    floor = np.diag(1e-3 * points.var(axis=0) + 1e-9)
    for _ in range(12):
        sizes = shares.sum(axis=1) + 1e-6
        means = shares @ points / sizes[:, None]
        if tied:
            inverse = np.linalg.inv((points.T @ points - means.T * sizes @ means) / rows + floor)
            slopes, fit = means @ inverse, 0.0
        else:
            spreads = (shares @ products / sizes[:, None]).reshape(-1, width, width)
            spreads -= means[:, :, None] * means[:, None]
            own, common = (sizes / (sizes + width))[:, None, None], np.tensordot(sizes, spreads, 1)
            spreads = own * spreads + (1 - own) * common / rows + floor
            inverse = np.linalg.inv(spreads)
            slopes = (inverse @ means[:, :, None])[:, :, 0]
            fit = inverse.reshape(len(sizes), -1) @ products.T
            fit += np.linalg.slogdet(spreads)[1][:, None]
        odds = slopes @ points.T - fit / 2
        odds += (np.log(sizes) - (slopes * means).sum(axis=1) / 2)[:, None]
        shares = np.exp(np.maximum(odds - odds.max(axis=0), -30), dtype=np.float32)
        shares = (shares / shares.sum(axis=0)).astype(float)
    return shares.argmax(axis=0)
