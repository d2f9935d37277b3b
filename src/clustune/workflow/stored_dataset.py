"""A dataset in the store, with the work that its trials share."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from clustune.algorithms import ALGORITHMS
from clustune.core.dataset import Dataset
from clustune.errors import InputError
from clustune.experiment.defaults import for_few_features
from clustune.experiment.design import Design
from clustune.steps.few_features import are_few
from clustune.storage.arrays import Index, load_dataset
from clustune.storage.places import SHARED
from clustune.storage.shared import Shared
from clustune.workflow.resources import indexing


@dataclass
class StoredDataset:
    matrix: Path
    memory_mb: int = 0  # for an index
    adapts: bool = False  # whether the defaults give way if it has few features

    @cached_property
    def data(self) -> Dataset:
        return load_dataset(self.matrix)

    def adapted(self, design: Design) -> Design:
        if self.adapts and are_few(self.data.X.shape[1]):
            return replace(design, method=for_few_features(design.method))
        return design

    def shared_work(self, fresh: object) -> Shared:
        return Shared(SHARED / self.matrix.parent.name, fresh)

    def build_index(self, algorithm: str, fresh: object, threads: int) -> Index:
        """On as many of the `threads` as there is memory for: each takes some of its own."""
        for fitting in range(threads, 0, -1):
            needed = indexing({"algorithm": algorithm}, [self.matrix], fitting).mem_mb
            if needed <= self.memory_mb:
                shared = self.shared_work(fresh)
                engine = ALGORITHMS[algorithm].prepare(self.data.X, "fast", shared, threads=fitting)
                return engine.build_index()
        # A search, by contrast, is left to try: its figure is a worst case, which few trials reach.
        raise InputError(
            f"{algorithm} on {self.data.X.shape[0]:,} rows needs {needed:,} MB of memory and has "
            f"{self.memory_mb:,}; add a subsample step or use a larger machine"
        )
