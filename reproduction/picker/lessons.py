"""`lessons.py PART PARTS`: make that share of the pools, and keep each one's features and ARIs."""

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from cells import simulated
from segments import (
    Random,
    binned,
    crossed,
    customers,
    declared,
    gaussians,
    many,
    survey,
    wide_gaussians,
)
from sets import WORK, Source, meanings, sources, table_of
from shapes import SHAPES
from threadpoolctl import threadpool_limits
from topics import topics

from clustune.core.digests import derive_seed
from clustune.data.columns.prose import WORDS_ONLY
from clustune.data.matrices.coding import learn_coding
from clustune.picking.features import features, stacked
from clustune.picking.pool import MOST_ROWS, Pool, make_pool
from clustune.scoring.agreement import agreements

Task = tuple[Any, np.ndarray]
_MAKERS = {
    "gaussians": (gaussians, 40),
    "customers": (customers, 40),
    "surveys": (survey, 50),
    "crossings": (crossed, 30),
    "many groups": (many, 20),
    "simulated cells": (simulated, 20),
    "wide gaussians": (wide_gaussians, 45),
    "topics": (topics, 40),
}
_SYNTHETIC = dict.fromkeys(SHAPES, 50) | {name: count for name, (_, count) in _MAKERS.items()}
_SUBSETS = {"shape": 0, "cells": 4, "text": 8, "mixed": 6, "numeric": 6}  # or else up to 4


def tasks(source: Source) -> Iterator[Task]:
    """A set, and then smaller ones with some of its classes, in other proportions."""
    random = np.random.default_rng(derive_seed(source.name, source.kind))
    if source.kind == "synthetic":
        for number in range(_SYNTHETIC[source.name]):
            size = (
                2400
                if number % 24 == 8 and source.name != "topics"
                else int(random.integers(150, 900))
            )
            yield _synthetic(source.name, random, size)
        return
    X, classes = source.load()
    by_place = getattr(X, "iloc", X)
    whole = source.kind in ("cells", "text", "numeric")
    rows = random.permutation(len(classes))[: MOST_ROWS if whole else 1000]
    yield by_place[rows], classes[rows]
    for rows in _subsets(source, classes, random):
        some = by_place[rows]
        yield _some_columns(some, random) if source.kind == "mixed" else some, classes[rows]
    rows = random.permutation(len(classes))
    if source.kind == "text":
        yield meanings(by_place[rows[:1500]]), classes[rows[:1500]]
        yield _word_counts(by_place[rows[:2000]]), classes[rows[:2000]]
    if source.kind == "table" and 3 < X.shape[1] < 70:
        yield binned(X[rows[:500]], random), classes[rows[:500]]
        if not (table := declared(X[rows[:700]])).select_dtypes("category").empty:
            yield table, classes[rows[:700]]


def _subsets(source: Source, classes: np.ndarray, random: Random) -> Iterator[np.ndarray]:
    sizes = np.bincount(classes)
    usable = np.flatnonzero(sizes >= 8)
    for number in range(_SUBSETS.get(source.kind, min(len(usable) - 1, 4))):
        count = random.integers(2 if number % 2 else max(2, len(usable) // 2), len(usable) + 1)
        weights, chosen = np.zeros(len(sizes)), random.choice(usable, count, replace=False)
        uneven = random.lognormal(0, random.choice([0, 0.5]), count)
        weights[chosen] = uneven / sizes[chosen] if number % 3 < 2 else 1
        large = source.kind == "cells" or (number > 4 and source.kind != "mixed")
        odds, most = weights[classes], 1500 if large else 600
        size = min(int(random.integers(most // 4, most)), int(0.85 * (odds > 0).sum()))
        if size >= 40:
            yield random.permutation(random.choice(len(odds), size, False, odds / odds.sum()))


def _some_columns(table: pd.DataFrame, random: Random) -> pd.DataFrame:
    return table.sample(frac=0.8, axis=1, random_state=random)


def _word_counts(texts: pd.DataFrame) -> Any:
    """As they are without a network."""
    table = table_of(texts)
    return learn_coding(table, np.arange(len(table)), WORDS_ONLY, []).encode(table).X


def _synthetic(name: str, random: np.random.Generator, rows: int) -> Task:
    if name not in SHAPES:
        return _MAKERS[name][0](random, rows)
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
