"""Pick a try with no classes to go by, and see how it holds up."""

import json
from itertools import pairwise

import numpy as np

from clustune.core.findings import Soundness
from clustune.core.matrix import Matrix, as_floats, is_sparse
from clustune.core.trial import Trial
from clustune.experiment.experiment import Experiment, Tried
from clustune.scoring.external import similarity
from clustune.scoring.selectors import Selectors

_RESAMPLES = 3


def best_by_mean_rank(
    tried: Tried, criteria: dict[str, np.ndarray]
) -> tuple[Trial, dict[str, float]]:
    """The try with the best mean rank under the indices, and its values of them."""
    values = np.nan_to_num(np.array(list(criteria.values())), nan=-np.inf)
    beaten = sum(np.searchsorted(np.sort(row), row) for row in values)
    best = np.where([trial["status"] == "ok" for trial in tried.trials], beaten, -1).argmax()
    return tried.trials[best], {name: float(row[best]) for name, row in criteria.items()}


def soundness(
    experiment: Experiment, pick: Trial, indices: dict[str, float], judged_rows: int
) -> Soundness:
    """How the pick holds up on resampled rows, and what it finds where there is nothing."""
    X, params = experiment.data.X, json.loads(pick["params"])
    partition, agreements = experiment.tried([pick]).partitions[pick["partition"]], []
    random = np.random.default_rng(experiment.design.seed)
    for _ in range(_RESAMPLES):
        rows = np.sort(random.permutation(X.shape[0])[: int(0.8 * X.shape[0]) + 1])
        again = experiment.cluster_other(X[rows], params)
        agreements.append(0.0 if again is None else similarity(partition[rows], again))

    def silhouette(data: np.ndarray, labels: np.ndarray | None) -> float:
        judge = Selectors(data, judged_rows, 0)
        return 0.0 if labels is None else float(np.nan_to_num(judge("silhouette", labels)))

    sizes, blob = np.bincount(partition + 1)[1:], _one_cluster_like(X, random)
    return Soundness(
        indices=indices,
        groups=int((sizes > 1).sum()),
        ungrouped=X.shape[0] - int(sizes[sizes > 1].sum()),
        stability=float(np.mean(agreements)),
        silhouette=silhouette(X, partition),
        silhouette_of_noise=silhouette(blob, experiment.cluster_other(blob, params)),
    )


def _one_cluster_like(X: Matrix, random: np.random.Generator) -> Matrix:
    """Normal data with the same covariance has one cluster, however elongated it is."""
    if is_sparse(X):  # It cannot be normal and sparse, but its columns can be independent.
        X = X.tocsc(copy=True)
        for start, end in pairwise(X.indptr):
            X.indices[start:end] = random.choice(X.shape[0], end - start, replace=False)
        return as_floats(X)
    _, spreads, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    blob = random.standard_normal((len(X), len(axes))) * spreads @ axes / np.sqrt(len(X))
    blob += X.mean(axis=0)
    on_sphere = np.allclose(np.linalg.norm(X, axis=1), 1)
    return blob / np.linalg.norm(blob, axis=1, keepdims=True) if on_sphere else blob
