"""How surely a row belongs to its cluster, and whether it is like any row that was fitted."""

import numpy as np
from scipy.special import softmax
from sklearn.metrics import euclidean_distances

from clustune.picking.agreement import crosstab
from clustune.picking.assigner import Assigner, Near
from clustune.picking.centres import centres

# Chosen on half of the families of docs/picking.md.
_CENTRAL = 0.5  # the weight of lying near a cluster's centre, beside the opinions
_USUAL_SHARE = 0.98  # of the exemplars are not novel


def belonging(assigner: Assigner, labels: np.ndarray) -> np.ndarray:
    """By exemplar and cluster, from 0 to 1. `labels` run from 0, and none is unused."""
    agreed = np.zeros((len(labels), labels.max() + 1), np.float32)
    for opinion in assigner.opinions:
        shared = crosstab(opinion, labels)
        agreed += (shared / np.maximum(shared.sum(axis=1, keepdims=True), 1))[opinion]
    squares = euclidean_distances(assigner.points, centres(assigner.points, labels), squared=True)
    spread = squares[np.arange(len(labels)), labels].mean() + 1e-12
    central = softmax(-2 * squares / spread, axis=1)
    return (1 - _CENTRAL) * agreed / len(assigner.opinions) + _CENTRAL * central


def confidence(belongs: np.ndarray, near: Near, labels: np.ndarray) -> np.ndarray:
    return belongs[near.exemplars, labels[:, None]].mean(axis=1)


def strangeness(assigners: list[Assigner], nears: list[Near]) -> np.ndarray:
    """Above 1, a row lies further from the exemplars than nearly any of them does."""
    own, new = [], []
    for assigner, near in zip(assigners, nears, strict=True):
        reach = assigner.own.distances[:, 1:].mean(axis=1)
        usual = reach + reach.mean() + 1e-9
        own.append(reach / usual[assigner.own.exemplars[:, 1:]].mean(axis=1))
        new.append(near.distances[:, :-1].mean(axis=1) / usual[near.exemplars[:, :-1]].mean(axis=1))
    return np.mean(new, axis=0) / max(np.quantile(np.mean(own, axis=0), _USUAL_SHARE), 1e-3)
