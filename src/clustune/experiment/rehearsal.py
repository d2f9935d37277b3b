"""Try a method that a study has changed or brought, on a few rows, and name what fails."""

import json
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from clustune.algorithms import algorithm_named, algorithm_of
from clustune.algorithms.outside.declared import Command
from clustune.config.code import check_outside
from clustune.core.dataset import Dataset, sizes_of
from clustune.core.method import Method
from clustune.core.partition import as_partition
from clustune.core.space import Choice, Params, Sizes, active, completed
from clustune.errors import InputError, describe, listed
from clustune.experiment.pipeline import prepare_method
from clustune.search.draws import draws
from clustune.steps.preprocess import preprocess

_ROWS, _SETTINGS = 300, 5


def _fewest_clusters(method: Method, sizes: Sizes) -> int:
    space, fixed = method.resolve(sizes)
    name = algorithm_named(method.algorithm).count
    counts: Any = [fixed.get(name)]
    if dimension := space.get(name):
        counts = dimension.values if isinstance(dimension, Choice) else [dimension.low]
    return min((count for count in counts if isinstance(count, int)), default=0)


def check_counts(method: Method, sizes: Sizes) -> None:
    if (count := _fewest_clusters(method, sizes)) > sizes.n:
        name = algorithm_named(method.algorithm).count
        raise InputError(
            f"method {method.name!r}: {name} is at least {count:,}, but there are only "
            f"{sizes.n:,} rows; lower it, or write sqrt_n"
        )


def rehearse(method: Method, data: Dataset) -> Iterator[str]:
    rows = max(_ROWS, 2 * _fewest_clusters(method, sizes_of(data)))
    data = preprocess(data, [{"subsample": rows}], 0)
    space, fixed = method.resolve(sizes_of(data))
    algorithm = algorithm_of(method)
    check_outside(method, algorithm)
    engine = prepare_method(algorithm, method.steps, data.X, "library")
    seed = {"random_state": 0} if algorithm.takes_seed and method.outside else {}

    def failure(params: Params) -> str | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                as_partition(engine.cluster(**seed | params), sizes_of(data).n)
        except Exception as error:
            return describe(error)
        return None

    settings = [fixed | setting for setting in islice(draws(space, 0), 4 * _SETTINGS)]
    errors = [failure(setting) for setting in settings[:_SETTINGS]]
    working = settings[errors.index(None)] if None in errors else None
    if (working := working or next((s for s in settings if not failure(s)), None)) is None:
        first = settings[0]
        # The culprit is a parameter without which the others fail otherwise, or not at all.
        optional = first if algorithm.has_defaults else {}
        rest = {name: failure({k: v for k, v in first.items() if k != name}) for name in optional}
        names = [n for n in rest if not rest[n]] or [n for n in rest if rest[n] != errors[0]]
        blamed = f" (check {', '.join(f'{n} = {first[n]!r}' for n in names)})" * bool(names)
        raise InputError(
            f"method {method.name!r} failed on every setting tried{blamed}: {errors[0]}"
        )
    first_failure = next((f"; the first failure: {error}" for error in errors if error), "")
    yield f"{method.name}: {errors.count(None)} of {len(errors)} settings ran{first_failure}"
    if isinstance(algorithm, Command):
        files = [path.name for path in (*algorithm.watched(), *map(Path, method.watch))]
        which = f"an edit to {listed(files)}" if files else "no file's edit"
        yield f"{method.name}: {which} repeats its trials; list any other code under watch"
    for name, dimension in space.items():
        ends = dimension.values if isinstance(dimension, Choice) else [dimension.low]
        needed = {other: json.loads(values[0]) for other, values in dimension.when}
        for value in ends[: 4 * _SETTINGS]:
            if error := failure(active(space, completed(space, working | needed | {name: value}))):
                yield f"{method.name}: WARNING: {name} = {value!r} fails with {error}"
