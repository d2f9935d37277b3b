"""`lessons.py PART PARTS`: make that share of the pools, and keep each one's features and ARIs."""

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from segments import binned, customers, gaussians
from sets import WORK, Source, sources, table_of
from shapes import SHAPES
from threadpoolctl import threadpool_limits

from clustune.core.digests import derive_seed
from clustune.data.matrices.coding import learn_coding
from clustune.picking.agreement import agreements
from clustune.picking.features import features, stacked
from clustune.picking.pool import MOST_ROWS, Pool, make_pool

Task = tuple[Any, np.ndarray]
_SYNTHETIC = {**dict.fromkeys(SHAPES, 50), "gaussians": 40, "customers": 50}


def tasks(source: Source) -> Iterator[Task]:
    """A set, and then smaller ones with some of its classes, in other proportions."""
    random = np.random.default_rng(derive_seed(source.name, source.kind))
    if source.kind == "synthetic":
        for number in range(_SYNTHETIC[source.name]):
            yield _synthetic(
                source.name, random, 2400 if number % 12 == 8 else int(random.integers(150, 900))
            )
        return
    X, classes = source.load()
    classes, by_place = np.unique(classes, return_inverse=True)[1], getattr(X, "iloc", X)
    whole = source.kind in ("cells", "text", "words") or len(classes) <= 2400
    rows = random.permutation(len(classes))[: MOST_ROWS if whole else 1000]
    yield by_place[rows], classes[rows]
    sizes = np.bincount(classes)
    usable = np.flatnonzero(sizes >= 8)
    variants = 8 if source.kind in ("cells", "text") else min(len(usable) - 1, 4)
    for number in range(0 if source.kind == "shape" else variants):
        count = random.integers(2 if number % 2 else max(2, len(usable) // 2), len(usable) + 1)
        weights, chosen = np.zeros(len(sizes)), random.choice(usable, count, replace=False)
        uneven = random.lognormal(0, random.choice([0, 0.5]), count)
        weights[chosen] = uneven / sizes[chosen] if number % 3 < 2 else 1
        odds, most = weights[classes], 2000 if number > 4 else 600
        size = min(int(random.integers(most // 4, most)), int(0.85 * (odds > 0).sum()))
        if size >= 40:
            rows = random.permutation(random.choice(len(odds), size, False, odds / odds.sum()))
            yield by_place[rows], classes[rows]
    if source.kind in ("table", "openml") and 3 < X.shape[1] < 70:
        rows = random.permutation(len(classes))[:500]
        yield binned(X[rows], random), classes[rows]


def _synthetic(name: str, random: np.random.Generator, rows: int) -> Task:
    if name not in SHAPES:
        return (gaussians if name == "gaussians" else customers)(random, rows)
    pieces = SHAPES[name](random, rows)
    classes = np.repeat(np.arange(len(pieces)), list(map(len, pieces)))
    order = random.permutation(len(classes))
    return np.vstack(pieces)[order], classes[order]


def pool_of(X: Any) -> Pool:
    table = table_of(X)
    encoded = learn_coding(table, np.arange(len(table)), None, []).encode(table)
    return make_pool(encoded.X, encoded.layout)


@cache
def everything() -> list[Source]:
    return [*sources(), *(Source(name, "synthetic") for name in _SYNTHETIC)]


def main(part: int, parts: int) -> None:
    for source in everything()[part::parts]:
        path = WORK / "lessons" / f"{source.kind}-{source.name}.npz"
        arrays: dict[str, Any] = {}
        for number, (X, classes) in enumerate(tasks(source)):
            pool = pool_of(X)
            found = features(pool)
            arrays["names"] = list(found)
            arrays[f"features {number}"] = stacked(found, found.keys()).astype(np.float16)
            arrays[f"aris {number}"] = agreements(classes[None], pool.labels)[0]
            arrays[f"agreement {number}"] = pool.agreement.astype(np.float16)
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, **arrays)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(int, sys.argv[1:]))
