"""Named arrays in one file, with facts about them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from clustune.storage import atomic, write_about

Arrays = dict[str, np.ndarray]


def write_arrays(path: Path, arrays: Mapping[str, Any], about: dict[str, Any]) -> None:
    with atomic(path) as scratch:
        np.savez(scratch, **{name: array for name, array in arrays.items() if array is not None})
        write_about(scratch, about)


def read_arrays(path: Path) -> Arrays:
    with np.load(path) as file:
        return {name: file[name] for name in file if not name.endswith(".json")}
