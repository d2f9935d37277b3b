"""Which methods share a job. A job takes a second or two to start, which on small data is much."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from clustune.algorithms import ALGORITHMS
from clustune.core.method import Method
from clustune.data.sources.catalogue import CORPORA, DATASETS

_FEW_ROWS = 5000
_SMALL_FILE = 10**6  # bytes


def is_small(dataset: Mapping[str, Any]) -> bool:
    """By the settings alone, as jobs are planned before any data is read. No, if it is unknown."""
    if any(_keeps_few_rows(step) for step in dataset["preprocess"]):
        return True
    if dataset["own_file"]:
        path = Path(dataset["entry"]["path"])
        return path.is_file() and path.stat().st_size < _SMALL_FILE
    listing = DATASETS.get(dataset["name"], {})
    shape = CORPORA[listing["corpus"]]["shape"] if "corpus" in listing else listing.get("shape")
    return shape[0] <= _FEW_ROWS if shape else "bundled" in listing


def _keeps_few_rows(step: Any) -> bool:
    rows = step.get("subsample") if isinstance(step, Mapping) else None
    return isinstance(rows, int) and rows <= _FEW_ROWS


def batches(methods: list[Method], small: bool) -> list[list[Method]]:
    """In their order. A plugin or a method with steps may be slow on any data, and goes alone."""

    def shares_a_job(method: Method) -> bool:
        return small and method.algorithm in ALGORITHMS and not method.steps

    found = []
    for together, group in groupby(methods, shares_a_job):
        some = list(group)
        found += [some] if together else [[method] for method in some]
    return found
