"""The work that a dataset's trials share, as a job finds or builds it."""

from clustune.algorithms import ALGORITHMS
from clustune.core.matrix import Matrix
from clustune.errors import InputError
from clustune.storage.arrays import Index
from clustune.storage.places import SHARED
from clustune.storage.shared import Shared
from clustune.workflow.job import Job
from clustune.workflow.resources import indexing


def shared_work(job: Job) -> Shared:
    return Shared(SHARED / job.wildcards["dataset"], job.settings["fresh"])


def build_index(job: Job, algorithm: str, X: Matrix, threads: int) -> Index:
    """On as many of the `threads` as there is memory for: each takes some of its own."""
    for fitting in range(threads, 0, -1):
        needed = indexing({"algorithm": algorithm}, job.inputs["matrix"], fitting).mem_mb
        if needed <= job.available_mb:
            engine = ALGORITHMS[algorithm].prepare(X, "fast", shared_work(job), threads=fitting)
            return engine.build_index()
    # A search, by contrast, is left to try: its figure is a worst case, which few trials reach.
    raise InputError(
        f"{algorithm} on {X.shape[0]:,} rows needs {needed:,} MB of memory and has "
        f"{job.available_mb:,}; add a subsample step or use a larger machine"
    )
