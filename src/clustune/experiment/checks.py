"""What `clustune check` finds by reading a study's files and trying its methods on them."""

from collections.abc import Callable, Iterator
from pathlib import Path

from clustune.algorithms import BUILT_IN
from clustune.config.entries import DatasetEntry
from clustune.config.study import Study
from clustune.core.comparison import units_needed
from clustune.core.dataset import Dataset, facts, sizes_of, summary
from clustune.core.method import Method
from clustune.core.space import Sizes
from clustune.data.matrices.strict import load_entry
from clustune.errors import blame
from clustune.experiment.defaults import preprocess_for_study
from clustune.experiment.layout import banded_tries, comparison_layout
from clustune.experiment.rehearsal import check_counts, rehearse
from clustune.steps.preprocess import preprocess


def check_study(
    study: Study, methods: list[Method], check_data: Callable[[DatasetEntry, dict], None]
) -> Iterator[str]:
    """Yields what was found. `methods` are those that will run."""
    sample = None
    for dataset in study.datasets:
        with blame(dataset.name):
            data = _read(dataset)
            if data and dataset.text:
                sizes = sizes_of(data)
                yield f"{dataset.name}: {sizes.n:,} texts"
            elif data:
                adapts = study.adapts_to(dataset)
                sample = preprocess_for_study(data, study.preprocess, study.seed, adapts)
                if dataset.path:
                    check_data(dataset, facts(sample))
                sizes = sizes_of(sample)
                yield f"{dataset.name}: {summary(sample)}"
            elif shape := dataset.listing.get("shape"):
                sizes = Sizes(shape[0], shape[2])
            else:
                continue
            for method in study.methods_for(dataset):
                check_counts(method, sizes)
    for method in methods:
        if method != BUILT_IN.get(method.name):
            if sample is None or (sample.y is None and method.needs_classes):
                sample = preprocess(_bundled("wine"), [] if method.steps else study.preprocess, 0)
            yield from rehearse(method, sample)
    yield from _budget_lines(study)


def _read(dataset: DatasetEntry) -> Dataset | None:
    if not dataset.path:
        return _bundled(dataset.listing["bundled"]) if "bundled" in dataset.listing else None
    return load_entry(Path(dataset.path), dataset.model_dump())


def _bundled(name: str) -> Dataset:
    from sklearn import datasets

    return Dataset(*getattr(datasets, f"load_{name}")(return_X_y=True))


def _budget_lines(study: Study) -> Iterator[str]:
    plan = comparison_layout(study)
    methods, units = len(plan["methods"]), len(set(plan["units"].values()))
    if methods > 1 and 1 < units < (needed := units_needed(methods)):
        yield f"Telling {methods} methods apart takes {needed} independent datasets, not {units}"
    if banded_tries(study) < study.max_t:
        yield f"{study.random.trials} trials are too few for curves to {study.max_t} tries"
