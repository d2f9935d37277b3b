"""Checks that have to read a study's files or import its plugins."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from clustune.algorithms import plugin
from clustune.baseline import Baseline
from clustune.config import Study
from clustune.data.features import to_dataset, to_texts
from clustune.data.files import blame, read_labelled
from clustune.data.options import Options
from clustune.data.preprocess import preprocess
from clustune.dataset import Dataset, sizes_of, summary
from clustune.errors import InputError, describe
from clustune.methods import BUILT_IN, LIBRARIES, Method
from clustune.partition import as_partition
from clustune.plugins import load
from clustune.search.draws import draws

_LIBRARY_CALLS = {
    "mbkm": "sklearn.cluster:MiniBatchKMeans",
    "hac": "clustune.algorithms.hac:library",
    "birch": "sklearn.cluster:Birch",
    "dbscan": "sklearn.cluster:DBSCAN",
    "hdbscan": "hdbscan:HDBSCAN",
}


def check_study(study: Study) -> Iterator[str]:
    """Read every file, and try each plugin on a few of its rows. Yields what was found."""
    check_code(study)
    if study.baseline:
        Baseline(study)
    sample = None
    for dataset in study.datasets:
        if not dataset.path:
            continue
        with blame(dataset.name):
            frame, options = read_labelled(Path(dataset.path), Options.of(dataset.model_dump()))
            if dataset.text:
                yield f"{dataset.name}: {len(to_texts(frame, options).X):,} texts"
                continue
            sample = preprocess(to_dataset(frame, options), study.preprocess, study.seed)
            for method in study.methods_for(dataset):
                method.resolve(sizes_of(sample))
        yield f"{dataset.name}: {summary(sample)}"
    for method in (entry.method() for entry in study.methods):
        if method.algorithm not in LIBRARIES:
            yield _try_plugin(method, sample)


def _try_plugin(method: Method, data: Dataset | None) -> str:
    if data is None or (data.y is None and method.needs_classes):
        from sklearn.datasets import load_wine

        data = preprocess(Dataset(*load_wine(return_X_y=True)), ["standardize", "unit_norm"], 0)
    data = preprocess(data, [{"subsample": 300}], 0)
    (space, fixed), call = method.resolve(sizes_of(data)), plugin.as_function(method.algorithm)
    settings, errors = list(islice(draws(space, 0), 5)), []
    for setting in settings:
        try:
            as_partition(call(data.X, **fixed, **setting), len(data.X))
        except Exception as error:
            errors.append(describe(error))
    if len(errors) == len(settings):
        raise InputError(f"method {method.name!r} failed on every setting tried: {errors[0]}")
    failures = f"; the first failure: {errors[0]}" if errors else ""
    return f"{method.name}: {len(settings) - len(errors)} of {len(settings)} settings ran{failures}"


def check_code(study: Study) -> None:
    """Refuse a plugin that does not import, or a parameter that its algorithm does not take."""
    if study.metric.function:
        load(study.metric.function)
    for selector in study.selection.indices:
        if ":" in selector:
            load(selector)
    for entry in study.methods:
        try:
            _check_method(entry.method())
        except InputError as error:
            raise InputError(f"method {entry.name!r}: {error}") from None


def _check_method(method: Method) -> None:
    names = {*method.space, *method.fixed}
    if method.algorithm not in LIBRARIES:
        plugin.check_signature(method.algorithm, names)
    elif not names <= BUILT_IN[method.algorithm].space.keys():
        plugin.check_signature(_LIBRARY_CALLS[method.algorithm], names)
