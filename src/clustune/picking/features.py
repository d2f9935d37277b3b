"""What the picker knows of each candidate: its own measures, and how they stand in the pool.

The picker finds each input by its name, and has learnt what that name means. So an input may be
added freely, but changing one, or a constant here, needs `make picker`.
"""

from collections.abc import Iterable

import numpy as np

from clustune.picking.families import METHODS
from clustune.picking.measures import BORDERS, MEASURES, Partitions
from clustune.picking.pool import Pool
from clustune.picking.representations import KINDS

Features = dict[str, np.ndarray]  # for each input's name, a value for each candidate

# The views that the picker may favour by name. It judges any other by its measures alone.
_VIEWS = (
    *("raw", "standardized", "unskewed", "minmax", "related", "numbers", "whitened"),
    *("half-whitened", "cosine", "cosine-short", "cosine-long", "spectrum", "quantiles"),
    *("convolutions", "convolutions-whitened", "tfidf", "tfidf-short"),
    *("tfidf-linear", "hellinger", "log-normalized", "log-standardized", "residuals"),
    *("one-hot", "factors", "factors-cosine", "words", "words and meaning"),
    "words and meaning-short",
)
# The inputs that are also ranked in the pool, and set against the peers' mean.
_COMPARED = (
    *MEASURES,
    *("overall modularity", "overall cut", "overall strongest link", "overall silhouette"),
    *("overall explained", *BORDERS, "agreement with all", "agreement with peers"),
    *("agreement with peers of other views", "agreement with peers of other methods"),
    *("agreement with closest of other views", "explained ties", "BIC", "ties per bit"),
    "mean column told",
)
# The inputs that are also followed to the peers, and to finer and coarser candidates.
_FOLLOWED = (
    *("modularity", "cut", "strongest link", "mean link", "silhouette", "explained"),
    *("worst valley", "mean valley", "worst usual gap", "worst long gap", "mean long gap"),
    *("agreement with peers", "agreement with peers of other methods", "explained ties"),
)

# Chosen with the pool, by comparing variants on the sets of docs/picking.md.
_PEER_COUNT_WIDTH = 0.3  # the standard deviation of the peers' weights, in log clusters
_PEER_EFFECTIVE_WIDTH = 0.15  # and in log effective clusters
_CLOSEST_PLACE = 2  # from 0, so that a chance likeness or two do not count
_CLOSE_ONE_IN = 30  # A close candidate is among the most alike one in so many.
_COPY_ARI = 0.9
_LEVEL_LIKENESS = 10  # the log weight that a candidate of the next level gains with each ARI
_LEVEL_DISTANCE = 4  # and loses with each step in log clusters
_RANKED_DECIMALS = 5  # Values that differ only by rounding are tied.


def features(pool: Pool) -> Features:
    views = np.array([candidate.view for candidate in pool.candidates])
    methods = np.array([candidate.method for candidate in pool.candidates])
    same_view = views[:, None] == views

    found = _sizes(pool)
    finer_by = -_differences(found["log clusters"])
    peers = _peers(finer_by, _differences(found["log effective clusters"]))
    found |= _support(pool.agreement, peers, same_view, methods[:, None] == methods)
    found |= _fit(pool) | pool.by_column

    compared = stacked(found, _COMPARED)
    found |= _named("rank of {}", _COMPARED, _ranks(compared))
    found |= _named("{} above peers", _COMPARED, compared - peers @ compared)
    followed = stacked(found, _FOLLOWED)
    found |= _named("peers' {}", _FOLLOWED, peers @ followed)
    for level, steps in {"finer": finer_by, "coarser": -finer_by}.items():
        changes, likeness = _next_level(followed, pool.agreement, same_view, steps)
        found |= _named("change of {} to " + level, _FOLLOWED, changes)
        found[f"agreement with {level}"] = likeness

    found |= {f"method is {method}": methods == method for method in METHODS}
    found |= {f"view is {view}": views == view for view in _VIEWS}
    found |= {f"kind is {kind}": np.full(len(views), pool.kind == kind) for kind in KINDS}
    return {name: values.astype(np.float32) for name, values in found.items()}


def stacked(found: Features, names: Iterable[str]) -> np.ndarray:
    """A row for each candidate, and a column for each name."""
    return np.column_stack([found[name] for name in names])


def _named(pattern: str, names: Iterable[str], columns: np.ndarray) -> Features:
    return {pattern.format(name): column for name, column in zip(names, columns.T, strict=True)}


def _sizes(pool: Pool) -> Features:
    parts = Partitions(pool.labels)
    rows = pool.labels.shape[1]
    shares = parts.sizes / rows
    count = np.log(parts.counts)
    effective = -np.log(parts.total(shares**2))
    return {
        "log clusters": count,
        "log effective clusters": effective,
        "log evenness": effective - count,
        "log smallest over mean size": count + np.log(-parts.most(-shares)),
        "largest share": parts.most(shares),
        "log effective size": np.log(rows) - effective,
        "has two clusters": parts.counts == 2,
    }


def _peers(counts_apart: np.ndarray, effective_apart: np.ndarray) -> np.ndarray:
    """Weights for each candidate's peers, which have about as many clusters, about as even."""
    squares = (effective_apart / _PEER_EFFECTIVE_WIDTH) ** 2
    squares += (counts_apart / _PEER_COUNT_WIDTH) ** 2
    peers = np.exp(-squares / 2)
    return peers / peers.sum(axis=1, keepdims=True)


def _support(
    agreement: np.ndarray, peers: np.ndarray, same_view: np.ndarray, same_method: np.ndarray
) -> Features:
    size = len(agreement)
    elsewhere = -np.sort(-agreement * ~same_view)  # the most alike first
    other_methods = same_view & ~same_method
    return {
        "agreement with all": agreement.mean(axis=1),
        "agreement with peers": _mean(agreement, peers),
        "agreement with peers of other views": _mean(agreement, peers * ~same_view),
        "agreement with peers of other methods": _mean(agreement, peers * other_methods),
        "agreement with closest of other views": elsewhere[:, min(_CLOSEST_PLACE, size - 1)],
        "agreement with close of other views": elsewhere[:, size // _CLOSE_ONE_IN],
        "root share of copies": np.sqrt((agreement > _COPY_ARI).mean(axis=1)),
        "agreement within view": _mean(agreement, same_view),
    }


def _fit(pool: Pool) -> Features:
    """The measures in a candidate's own view, over all views, and in the one that suits it best."""
    home = [list(pool.views).index(candidate.view) for candidate in pool.candidates]
    signed = pool.measures * list(MEASURES.values())
    return {
        **_named("{}", MEASURES, pool.measures[home, np.arange(len(home))]),
        **_named("overall {}", MEASURES, pool.measures.mean(axis=0)),
        **_named("best signed {}", MEASURES, signed.max(axis=0)),
        **_named("{}", BORDERS, pool.borders),
    }


def _ranks(values: np.ndarray) -> np.ndarray:
    """In each column, the share of candidates that have less."""
    columns = values.round(_RANKED_DECIMALS).T
    return np.column_stack([np.searchsorted(np.sort(c), c) for c in columns]) / len(values)


def _differences(values: np.ndarray) -> np.ndarray:
    return (values[:, None] - values).astype(np.float32)


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weights = weights + np.float32(1e-12)
    return (values * weights).sum(axis=1) / weights.sum(axis=1)


def _next_level(
    values: np.ndarray, agreement: np.ndarray, same_view: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How the values change on the way to the most alike candidates that lie some `steps` on, and
    how alike those are."""
    weights = np.exp(_LEVEL_LIKENESS * agreement - _LEVEL_DISTANCE * np.abs(steps))
    weights *= same_view & (steps > 0)
    totals = weights.sum(axis=1, keepdims=True)
    weights /= np.maximum(totals, 1e-30)
    return (weights @ values - values) * (totals > 0), (weights * agreement).sum(axis=1)
