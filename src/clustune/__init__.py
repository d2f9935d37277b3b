"""Compare clustering algorithms by the score to expect after t tries.

The names in `__all__` are the whole public interface. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clustune.algorithms import prepare
    from clustune.analysis.eom import expected_max
    from clustune.analysis.importance import importance
    from clustune.analysis.selection import expected_selected
    from clustune.notebook import evaluate
    from clustune.reading import read_dataset

__all__ = ["evaluate", "expected_max", "expected_selected", "importance", "prepare", "read_dataset"]

# Loaded on first use, so that planning and small jobs do not pay for scikit-learn.
_HOMES = {
    "evaluate": "notebook",
    "expected_max": "analysis.eom",
    "expected_selected": "analysis.selection",
    "importance": "analysis.importance",
    "prepare": "algorithms",
    "read_dataset": "reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clustune' has no attribute {name!r}")
    return getattr(import_module(f"clustune.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
