"""The settings to try first on unseen data. docs/methods.md says how they were learnt."""

from functools import cache
from pathlib import Path

from clustune.algorithms import BUILT_IN, GOLD, PAPER, algorithm_named
from clustune.core.method import Method
from clustune.core.space import Params
from clustune.storage.files import read_json


@cache
def shipped_lists() -> dict[str, list[Params]]:
    return read_json(Path(__file__).with_suffix(".json"))["lists"]


def distance_of(method: Method) -> str:
    return method.fixed.get("metric", algorithm_named(method.algorithm).distance)


def portfolio_of(method: Method) -> list[Params]:
    """In the terms of search/relative.py. Only for the built-in algorithms."""
    name, after_umap = method.algorithm, BUILT_IN["umap-hdbscan"]
    if (name, method.steps) == (after_umap.algorithm, after_umap.steps):
        name = after_umap.name
    elif method.steps and name in PAPER:  # Their lists are measured on the data before the steps.
        return []
    if "metric" in method.space or distance_of(method) not in ("cosine", "euclidean"):
        return []
    told = f"{name}-gold" in GOLD and algorithm_named(name).count not in method.space
    return shipped_lists().get(f"{name}-gold" if told else name, [])
