"""Compare clustering algorithms by the score to expect after t tries.

The names in `__all__` are the whole public interface. Every submodule is private.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from clustune.errors import InputError

if TYPE_CHECKING:
    from clustune.analysis.eom import expected_max as expected_max
    from clustune.analysis.importance import importance as importance
    from clustune.analysis.selection import expected_selected as expected_selected
    from clustune.api.engines import prepare as prepare
    from clustune.api.estimator import TunedClustering as TunedClustering
    from clustune.api.estimator import load as load
    from clustune.api.notebook import evaluate as evaluate
    from clustune.api.reading import read_dataset as read_dataset

__version__ = "0.3.0"

# Both libraries report to their makers unless these are set by the time that they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# Loaded on first use, so that planning and small jobs do not pay for scikit-learn.
_HOMES = {
    "TunedClustering": "api.estimator",
    "evaluate": "api.notebook",
    "expected_max": "analysis.eom",
    "expected_selected": "analysis.selection",
    "importance": "analysis.importance",
    "load": "api.estimator",
    "prepare": "api.engines",
    "read_dataset": "api.reading",
}
__all__ = ["InputError"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clustune' has no attribute {name!r}")
    return getattr(import_module(f"clustune.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
