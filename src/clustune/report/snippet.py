"""A method's best try, in words and as code."""

from pathlib import Path
from typing import Any

from clustune.core.command_line import arguments as arguments_of
from clustune.core.findings import Assessment

_SKLEARN_STEPS = {"standardize": "scale", "unit_norm": "normalize"}
_WHERE_TO_RUN = "# Run this in the folder in which the study ran, which holds results/."


def best_try_line(found: Assessment, metric: str) -> str:
    if found.ari_with_picker is not None:
        return (
            f"This code repeats the try of {found.method} on {found.dataset} that is nearest to "
            f"the picker's clusters, at ARI {found.ari_with_picker:.3f}."
        )
    return (
        f"This code repeats the best try of {found.method} on {found.dataset}, "
        f"which has {metric} {found.pick.score:.3f}."
    )


def snippet(
    found: Assessment, methods: dict[str, Any], source: dict[str, Any], relative_paths: bool
) -> str:
    """Python that gives the try's labels again."""
    params = found.pick.params
    method = methods[found.method]
    plain = all(name.isidentifier() for name in params)
    arguments = ", ".join(f"{k}={v!r}" for k, v in params.items()) if plain else f"**{params!r}"
    if method is None:
        return f"# Only a baseline has the code of {found.method!r}.\nparams = dict({arguments})"
    if method.outside:
        return "\n".join([*_load_stored(source, relative_paths), *_outside(method, params)])
    algorithm, steps = method.algorithm, method.steps
    before = f", steps={steps!r}" if steps else ""
    call = f"labels = clustune.prepare({algorithm!r}, X{before}).cluster({arguments})"
    if _can_read_again(source):
        loading = _read_again(source["reading"], source["steps"])
    else:
        loading = _load_stored(source, relative_paths)
    return "\n".join(["import clustune", *loading, call])


def _outside(method: Any, params: dict[str, Any]) -> list[str]:
    lines = [f"# Apply the steps {method.steps!r} to X."] if method.steps else []
    lines += (
        [f"# Run this in the environment of {Path(method.conda).name!r}."] if method.conda else []
    )
    if not (command := method.outside.command):
        return [*lines, f"params = {params!r}  # for {Path(method.algorithm).name!r}"]
    files = {"data": "data.csv", "clusters": "clusters.txt"}
    words = arguments_of(command, {"seed": params.get("random_state", 0)} | params | files)
    return [
        *lines,
        "import subprocess",
        "numpy.savetxt('data.csv', X, delimiter=',')  # in the study's folder",
        f"subprocess.run({words!r}, check=True)",
        "labels = numpy.loadtxt('clusters.txt')",
    ]


def _can_read_again(source: dict[str, Any]) -> bool:
    if "nonzero" in source or not source["reading"]:
        return False
    return all(str(step) in _SKLEARN_STEPS for step in source["steps"])


def _read_again(reading: dict[str, Any], steps: list[str]) -> list[str]:
    options = "".join(f", {key}={value!r}" for key, value in reading.items() if key != "path")
    lines = [f"X = clustune.read_dataset({reading['path']!r}{options}).X"]
    if not steps:
        return lines
    path = Path(reading["path"])
    if path.is_dir() or {".npz", ".mtx"} & {*path.suffixes}:
        lines.append("X = X.toarray() if hasattr(X, 'toarray') else X")
    lines += [f"X = preprocessing.{_SKLEARN_STEPS[step]}(X)" for step in steps]
    return ["from sklearn import preprocessing", *lines]


def _load_stored(source: dict[str, Any], relative_paths: bool) -> list[str]:
    """A full path lets the code run from any folder; results to be published must not hold one."""
    path = source["matrix"] if relative_paths else str(Path(source["matrix"]).absolute())
    where = [_WHERE_TO_RUN] if relative_paths else []
    if "nonzero" in source:
        return ["import scipy.sparse", *where, f"X = scipy.sparse.load_npz({path!r})"]
    return ["import numpy", *where, f"X = numpy.load({path!r})['X']  # preprocessed"]
