"""Other quick routes to the same 250 trials, each keeping all the work that it can."""

from functools import cache

import numpy as np
import pandas as pd
from inputs import load, settings
from timing import TRIALS, timed

from clustune import prepare
from clustune.scoring.external import similarity


def precomputed(X):
    from sklearn import config_context
    from sklearn.cluster import DBSCAN
    from sklearn.metrics.pairwise import cosine_distances

    distances = cache(lambda: cosine_distances(X))

    def cluster(**params):
        with config_context(assume_finite=True):
            return DBSCAN(metric="precomputed", **params).fit_predict(distances())

    return cluster


def fastcluster(X):
    from fastcluster import linkage as build
    from scipy.cluster.hierarchy import fcluster
    from scipy.spatial.distance import pdist

    distances = cache(lambda: pdist(X))
    tree = cache(lambda linkage: build(distances(), linkage))
    return lambda linkage, n_clusters: fcluster(tree(linkage), n_clusters, "maxclust")


def fast_hdbscan(X):
    from fast_hdbscan.hdbscan import clusters_from_spanning_tree, compute_minimum_spanning_tree

    tree = cache(lambda k: compute_minimum_spanning_tree(X.astype(np.float32), k)[0])
    return lambda min_samples, **rest: clusters_from_spanning_tree(tree(min_samples), **rest)[0]


PEERS = {
    "scikit-learn on kept distances": ("dbscan", precomputed),
    "fastcluster, with its trees kept": ("hac", fastcluster),
    "fast_hdbscan, with its trees kept": ("hdbscan", fast_hdbscan),
}


def peers(budget):
    """A peer that runs out of `budget` is charged only for the trials that it made."""
    rows, data = {}, load("first-order")
    for label, (algorithm, peer) in PEERS.items():
        trials = settings(algorithm, data, TRIALS)
        for make in (peer, lambda X, algorithm=algorithm: prepare(algorithm, X).cluster):
            timed(make(data.X[:300]), trials[:12])
        ours, fast = timed(prepare(algorithm, data.X).cluster, trials)
        theirs, slow = timed(peer(data.X), trials, budget)
        rows[label] = {
            "Ours, 250 trials, s": fast.sum(),
            "Its trials": len(slow),
            "Its time for those, s": slow.sum(),
            "Mean ARI with ours": f"{np.mean([*map(similarity, ours, theirs)]):.3f}",
        }
    return {"peers": pd.DataFrame.from_dict(rows, orient="index")}
