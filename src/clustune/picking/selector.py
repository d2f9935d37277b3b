"""The selector `learnt`: a try's mean ARI with the clusterings that the picker believes in."""

import numpy as np

from clustune.core.digests import digest
from clustune.core.matrix import Matrix
from clustune.core.partition import as_partition, noise_as_singletons
from clustune.core.source_digest import source_digest
from clustune.picking.choice import Beliefs
from clustune.picking.features import features
from clustune.picking.picker import FILE, load_picker
from clustune.picking.pool import COMPARED_ROWS, MOST_ROWS, make_pool
from clustune.picking.repeats import distinct_rows
from clustune.scoring.agreement import agreements
from clustune.storage.arrays import Arrays

_RESTS_ON = ("picking", "kernels", "scoring", "algorithms")  # The last has the neighbour graph.


def identity() -> str:
    """Of all the code that its values rest on."""
    return digest([source_digest(FILE.parents[1] / name) for name in _RESTS_ON])


def references(X: Matrix, rows: int, seed: int) -> Arrays:
    """They come from a pool of their own, so that no try's value depends on the other tries."""
    sample = np.random.default_rng(seed).permutation(X.shape[0])[: min(rows, MOST_ROWS)]
    if distinct_rows(X[sample]) < 2:
        return {}
    pool = make_pool(X[sample], seed=seed)
    beliefs = Beliefs.of(pool.candidates, load_picker()(features(pool)))
    labels = beliefs.labels[:, :COMPARED_ROWS]
    return {"rows": sample[:COMPARED_ROWS], "labels": labels, "chances": beliefs.chances}


def learnt(believed: Arrays, partition: np.ndarray) -> float:
    """Noise counts as single rows. As under any selector, fewer than two clusters give NaN."""
    if not believed or (np.bincount(partition + 1)[1:] > 1).sum() < 2:
        return np.nan
    labels = noise_as_singletons(as_partition(partition[believed["rows"]], len(believed["rows"])))
    return float(agreements(labels[None], believed["labels"])[0] @ believed["chances"])
