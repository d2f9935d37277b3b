"""Fit a study's jobs into a cluster's time limit.

A dataset's searches and analyses go as one submission, whose time is at most the sum of theirs, if
each fits an equal share of the limit. Otherwise each goes by itself.
"""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clustune.data.sources.catalogue import CORPORA, DATASETS
from clustune.storage import places
from clustune.workflow.plan import Plan
from clustune.workflow.resources import Size, analysis_minutes, index_minutes, search_minutes, shape

GROUPED = (
    "prepare",
    "random_search",
    "bayes_search",
    "assess",
    "borrow",
    "trial_table",
    "curves",
    "importance",
)
_DAY = 24 * 60  # Where there is no limit, longer work is still better spread over nodes.
_EMBEDDING = 768  # features, under the widest of the catalogue's encoders
_SMALL_FILE = 2 * 10**6  # bytes


class Submissions:
    """`limit` is in minutes; None if there is none."""

    def __init__(self, plan: Plan, limit: int | None) -> None:
        self._plan, self._limit = plan, limit
        self._searches = defaultdict[str, list[dict[str, Any]]](list)
        for _, job, _ in plan.searches():
            self._searches[job["dataset"]].append(plan.names.settings(job))
        self._shares = {job["dataset"]: self._share(job["dataset"]) for job in plan.analyses}

    def together(self, dataset: str) -> bool:
        return self._shares[dataset] is not None

    def most_minutes(self, dataset: str) -> int | None:
        """What one of its grouped jobs may ask for, on any attempt; None for the whole limit."""
        return self._shares[dataset] if self._limit else None

    def minutes(self, dataset: str, size: Size) -> list[int]:
        """The needs of all its jobs that could go together."""
        searches = self._searches[dataset]
        indexes = {index for search in searches for index in search["indexes"]}
        methods = {search["design"]["method"]["name"] for search in searches}
        return [
            *(index_minutes(size) for _ in indexes),
            *(search_minutes(search, size) for search in searches),
            # An assessment for each method; then borrow, trial_table, curves and importance.
            *[analysis_minutes(size)] * (len(methods) + 4),
        ]

    def _share(self, dataset: str) -> int | None:
        if (size := expected_size(dataset, self._plan.names[dataset])) is None:
            return None
        needs = self.minutes(dataset, size)
        share = (self._limit or _DAY) // len(needs)
        return share if max(needs) <= share else None


def expected_size(dataset: str, settings: Mapping[str, Any]) -> Size | None:
    """Snakemake forms its groups before any data is read. None if the data may be large."""
    if (size := shape(places.DATASETS / dataset / "matrix.npz")) != (0, 0):
        return size
    path, listing = settings["entry"]["path"], DATASETS.get(settings["name"], {})
    if settings["own_file"]:
        return (0, 0) if Path(path).is_file() and Path(path).stat().st_size < _SMALL_FILE else None
    if "corpus" in listing:
        return CORPORA[listing["corpus"]]["shape"][0], _EMBEDDING
    if "shape" in listing:
        return listing["shape"][0], listing["shape"][1]
    return (0, 0) if "bundled" in listing else None
