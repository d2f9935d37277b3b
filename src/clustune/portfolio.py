"""The settings to try first on unseen data. docs/reproduction.md says how they were learnt."""

from functools import cache
from pathlib import Path

from clustune.methods import GOLD, Method
from clustune.space import Params
from clustune.storage import read_json


@cache
def _lists() -> dict[str, list[Params]]:
    return read_json(Path(__file__).with_suffix(".json"))["lists"]


def distance_of(method: Method) -> str:
    return method.fixed.get("metric", "cosine" if method.algorithm == "dbscan" else "euclidean")


def portfolio_of(method: Method) -> list[Params]:
    """In the terms of search/relative.py. None for a plugin, or for an unusual distance."""
    if "metric" in method.space or distance_of(method) not in ("cosine", "euclidean"):
        return []
    gold = f"{method.algorithm}-gold"
    told = gold in GOLD and "n_clusters" not in method.space
    return _lists().get(gold if told else method.algorithm, [])
