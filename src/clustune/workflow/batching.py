"""Which methods share a job. A job takes a second or two to start, which on small data is much."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from clustune.algorithms import ALGORITHMS
from clustune.config.study import Limits
from clustune.core.method import Method
from clustune.core.space import Params
from clustune.data.sources.catalogue import CORPORA, DATASETS
from clustune.experiment.design import Design

_FEW_ROWS = 5000
_SMALL_FILE = 10**6  # bytes


@dataclass(frozen=True)
class PlannedMethod:
    """All that a job needs to try a method."""

    key: str  # its name in the store
    design: Design
    identities: list[dict[str, Any]]  # of its code and the metrics', as the run was planned
    index: str | None  # the name in the store of what its trials share
    portfolio: list[Params]
    limits: Limits
    fresh: Any

    @property
    def name(self) -> str:
        return self.design.method.name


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
