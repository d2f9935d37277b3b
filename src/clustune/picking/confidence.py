"""How surely a row belongs to its cluster, and whether it is like any row that was fitted."""

import numpy as np

from clustune.kernels.distances import squared_norms
from clustune.picking.assigner import Assigner, Near
from clustune.picking.centres import centres
from clustune.scoring.agreement import crosstab

# Chosen on half of the families of docs/picking.md.
_CENTRAL = 0.2  # the weight of being clearly nearest to a cluster's centre, beside the opinions
_CLEARLY_NEAREST = 0.5  # of the distance to the next centre
_USUAL_SHARE = 0.98  # of the exemplars are not novel
_TAIL = 0.95  # Each view's distances count in steps from their median to this quantile.


def belonging(assigner: Assigner, labels: np.ndarray) -> np.ndarray:
    """By exemplar and cluster, from 0 to 1. `labels` run from 0, and none is unused.

    An opinion gives 1 to the rows that it puts with most of the cluster, and less to the others.
    """
    agreed = np.zeros((len(labels), labels.max() + 1), np.float32)
    for opinion in assigner.opinions:
        shared = crosstab(opinion, labels).astype(np.float32)
        agreed += (shared / shared.max(axis=0))[opinion] / len(assigner.opinions)
    if not labels.any():
        return agreed
    points = assigner.points.astype(float)
    means = centres(points, labels)
    squares = squared_norms(points)[:, None] + squared_norms(means) - 2 * points @ means.T
    distances = np.sqrt(squares.clip(0), dtype=np.float32)
    second = np.partition(distances, 1, axis=1)[:, 1:2] + np.float32(1e-9)
    central = ((1 - distances / second) / (1 - _CLEARLY_NEAREST)).clip(0, 1)
    return (1 - _CENTRAL) * agreed + _CENTRAL * central


def confidence(belongs: np.ndarray, near: Near, labels: np.ndarray) -> np.ndarray:
    return np.average(belongs[near.exemplars, labels[:, None]], axis=1, weights=near.weights)


def strangeness(assigners: list[Assigner], nears: list[Near]) -> np.ndarray:
    """Above 1, a row lies further from the exemplars, in some view, than nearly any of those."""
    own, new = [], []
    for assigner, near in zip(assigners, nears, strict=True):
        reach = assigner.own.distances[:, 1:].mean(axis=1)
        middle, tail = np.quantile(reach, [0.5, _TAIL])
        step = tail - middle + 1e-3
        own.append((reach - middle) / step)
        new.append((near.distances[:, :-1].mean(axis=1) - middle) / step)
    return np.max(new, axis=0) / max(np.quantile(np.max(own, axis=0), _USUAL_SHARE), 1)
