"""Call a user's function or estimator for each request, a line of JSON on standard input.

This runs in the method's environment, so it needs only numpy and Python 3.6, and nothing of ours.
"""

import importlib
import inspect
import json
import operator
import os
import random
import sys
import warnings
from pathlib import Path
from typing import Any


def fitted_labels(estimator: Any, X: Any) -> Any:
    if hasattr(estimator, "fit_predict"):
        return estimator.fit_predict(X)
    estimator.fit(X)
    return estimator.labels_ if hasattr(estimator, "labels_") else estimator.predict(X)


def _load(reference: str) -> Any:
    module, _, name = reference.rpartition(":")
    if module.endswith(".py"):
        path = Path(module)
        root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
        sys.path.insert(0, str(root))
        module = ".".join(path.relative_to(root).with_suffix("").parts).replace(".__init__", "")
    return operator.attrgetter(name)(importlib.import_module(module))


def _parameters(code: Any) -> Any:
    declared = list(inspect.signature(code).parameters.values())[not inspect.isclass(code) :]
    return [[p.name, p.kind.name, p.default is not p.empty] for p in declared]


def _cluster(code: Any, matrix: str, params: Any, seed: int) -> Any:
    import numpy as np

    random.seed(seed)
    np.random.seed(seed)
    X = np.load(matrix)
    labels = fitted_labels(code(**params), X) if inspect.isclass(code) else code(X, **params)
    return np.asarray(labels).tolist()


def _serve(reference: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What the user's code prints goes to the log.

    def answer(work: Any) -> None:
        try:
            line = json.dumps({"result": work()})
        except (Exception, SystemExit) as error:
            failure = {"error": f"{type(error).__name__}: {error}"}
            if isinstance(error, ModuleNotFoundError) and error.name:
                failure["missing"] = error.name
            line = json.dumps(failure)
        print(line, file=answers, flush=True)

    answer(lambda: importlib.import_module("numpy") and _parameters(_load(reference)))
    for request in sys.stdin:
        answer(lambda: _cluster(_load(reference), *json.loads(request)))  # noqa: B023


if __name__ == "__main__":
    sys.path.remove("")  # A file in the working folder must not shadow a library.
    sys.dont_write_bytecode = True  # That cache misses an edit made within the same second.
    warnings.simplefilter("ignore")
    _serve(sys.argv[1])
