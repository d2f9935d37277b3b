"""The datasets and suites that a study can ask for by name."""

from typing import Any

# Each entry has the keys that a study would write out. `bundled` names a scikit-learn loader.
DATASETS: dict[str, dict[str, Any]] = {
    "wdbc": {"bundled": "breast_cancer"},
    "digits": {"bundled": "digits"},
    "wine": {"bundled": "wine"},
    "iris": {"bundled": "iris"},
}
SUITES: dict[str, list[str]] = {}
