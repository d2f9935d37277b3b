"""What a job asks of the scheduler, once its dataset's shape is known.

Times are generous guesses: a job that runs out is submitted again with more, and loses nothing.
benchmarks/scale.py checks the memory.
"""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clustune.algorithms import algorithm_named
from clustune.core.space import Sizes
from clustune.experiment.design import Design
from clustune.storage.files import AnyPath, read_about
from clustune.workflow.batching import PlannedMethod

_BASE_MB = 500  # Python with its libraries
_TRIAL_MB = 1500  # the least that a trial may take on a cluster, unless `limits` says otherwise
_REDUCED = 100  # features, at a guess, after pca or umap
_SHARED_FLOATS = 10**8  # the steps, graphs and engines that stay in memory
_THREAD_SECONDS, _MOST_THREADS = 30, 32
_STEP_SECONDS = {"lean": 0.05, "skopt": 0.7}  # to choose a setting
Size = tuple[int, int]  # rows and features
_shapes: dict[str, Size] = {}
_sparse_floats: dict[str, int] = {}


@dataclass(frozen=True)
class Needs:
    mem_mb: int
    minutes: int = 5
    reserved_mb: int = 0  # the least to ask of a cluster, where a job gets no more than it asks


def megabytes(floats: float) -> int:
    return _BASE_MB + int(8 * floats / 1e6)


def shape(matrix: AnyPath) -> Size:
    if (key := str(matrix)) not in _shapes:
        try:
            about = read_about(Path(key))
        except (KeyError, OSError, zipfile.BadZipFile):  # Not made yet, or a stand-in.
            return 0, 0
        _shapes[key] = about["rows"], about["features"]
        if "nonzero" in about:
            _sparse_floats[key] = 2 * about["nonzero"]
    return _shapes[key]


def sizes_in(matrix: AnyPath) -> Sizes:
    facts = read_about(matrix)
    return Sizes(facts["rows"], facts["classes"])


def _stored_floats(matrix: str) -> int:
    rows, features = shape(matrix)
    return _sparse_floats.get(str(matrix), rows * features)


def reading(settings: Mapping[str, Any], inputs: Any, threads: int) -> Needs:
    paths = map(Path, filter(None, [settings["entry"]["path"], *inputs]))
    files = (file for path in paths for file in (path, *path.glob("*")))
    extra = min(15 * sum(path.stat().st_size for path in files if path.exists()) // 10**6, 12_000)
    return Needs(4000 + extra, 240) if "cache" in settings else Needs(1000 + extra)


def indexing(settings: Mapping[str, Any], inputs: Any, threads: int) -> Needs:
    algorithm, size = algorithm_named(settings["algorithm"]), shape(inputs[0])
    return Needs(megabytes(algorithm.index_floats(*size, threads)), index_minutes(size))


def index_threads(matrix: str) -> int:
    rows, features = shape(matrix)
    return min(1 + rows * rows * (features + 300) // (5 * 10**10), 8)


def searching(settings: Mapping[str, Any], inputs: Any, threads: int) -> Needs:
    """A batch's methods go one after another."""
    methods = settings["methods"]
    each = [_searching_one(method, inputs, threads) for method in methods]
    if not settings["indexes"]:  # The job builds those that it needs.
        indexed = (method.design.method.algorithm for method in methods if method.index)
        each += [indexing({"algorithm": algorithm}, inputs, 1) for algorithm in indexed]
    seconds = sum(_search_seconds(method.design, settings, shape(inputs[0])) for method in methods)
    return Needs(
        max(needs.mem_mb for needs in each),
        max(needs.minutes for needs in each) + int(seconds / 60),
        max(needs.reserved_mb for needs in each),
    )


def _searching_one(method: PlannedMethod, inputs: Any, threads: int) -> Needs:
    design, (rows, features) = method.design, shape(inputs[0])
    algorithm = algorithm_named(design.method.algorithm)
    stored, steps = _stored_floats(inputs[0]), design.method.steps
    if steps or algorithm.takes_sparse:
        width = stored // max(rows, 1) if algorithm.takes_sparse and not steps else features
        width = min(width, _REDUCED) if {"pca", "umap"} & set(steps) else width
        floats: float = stored * (1 + 3 * bool(steps)) + _SHARED_FLOATS + rows * width
        floats += algorithm.search_floats(rows, width, design.engine)
        floats += algorithm.index_floats(rows, width, 1) * algorithm.indexed
    else:
        floats = rows * features + algorithm.search_floats(rows, features, design.engine)
    reserved = megabytes(stored) + threads * (method.limits.memory_mb or _TRIAL_MB)
    return Needs(threads * megabytes(floats), analysis_minutes((rows, features)), reserved)


def search_threads(settings: Mapping[str, Any], inputs: Any, cores: int, memory_mb: int) -> int:
    """The trials to run at once. Each has a process, which does the work held in memory again."""
    longest = max(
        _search_seconds(m.design, settings, shape(inputs[0])) for m in settings["methods"]
    )
    worthwhile = int(longest / _THREAD_SECONDS)
    fitting = memory_mb // searching(settings, inputs, 1).mem_mb
    return max(min(cores, worthwhile, fitting, int(settings.get("seeds", _MOST_THREADS))), 1)


def analysing(settings: Mapping[str, Any], inputs: Any, threads: int) -> Needs:
    floats, size = _stored_floats(inputs[0]), shape(inputs[0])
    return Needs(1000 + 24 * floats // 10**6, analysis_minutes(size))


def picking(settings: Mapping[str, Any], inputs: Any, threads: int) -> Needs:
    """It reads the file again, and then places every row."""
    read, placed = reading(settings, inputs, threads), analysing(settings, inputs, threads)
    return Needs(read.mem_mb + placed.mem_mb, read.minutes + placed.minutes)


def verifying(settings: Mapping[str, Any], inputs: Any, threads: int) -> Needs:
    """It may be the first to need a method's steps."""
    plain, rows = analysing(settings, inputs, threads), shape(inputs[0])[0]
    if not any(method.design.method.steps for method in settings["methods"]):
        return plain
    return Needs(plain.mem_mb + 1000 + rows // 50, plain.minutes + rows // 3000)


def index_minutes(size: Size) -> int:
    """Twice and more what the slowest index, hac's, takes in benchmarks/tables/scale.csv."""
    rows, features = size
    return 5 + int(rows * rows * (features + 500) / 1e9 / 60)


def _search_seconds(design: Design, settings: Mapping[str, Any], size: Size) -> float:
    algorithm, engine = algorithm_named(design.method.algorithm), design.engine
    trials, tries, seeds, initial, steps = (
        int(settings.get(key, 0)) for key in ("trials", "tries", "seeds", "initial", "steps")
    )
    each = algorithm.trial_seconds(*size, engine) + len(design.method.steps) * size[0] / 1000
    seconds = (trials + tries + seeds * (initial + steps)) * each
    return seconds + seeds * steps * _STEP_SECONDS.get(settings.get("model", ""), 0)


def analysis_minutes(size: Size) -> int:
    return 5 + size[0] // 5000
