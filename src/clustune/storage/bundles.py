"""Nested plain values with arrays among them, in one numpy archive and without pickles."""

from pathlib import Path
from typing import Any

import numpy as np

from clustune.core.digests import digest
from clustune.storage.arrays import read_arrays, write_arrays
from clustune.storage.files import read_about

_OUTLINE = "outline"  # a digest of its keys and lengths, without which a lost key could go unseen


def write_bundle(path: Path, content: dict[str, Any]) -> None:
    arrays: dict[str, np.ndarray] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := f"array{len(arrays)}"] = value
            return {"array": name}
        if isinstance(value, dict):  # As pairs, since their order counts.
            return {"pairs": [[key, plain(item)] for key, item in value.items()]}
        return [*map(plain, value)] if isinstance(value, list | tuple) else value

    about = {key: plain(value) for key, value in content.items()}
    write_arrays(path, arrays | {_OUTLINE: np.array(digest(_outline(about)))}, about)


def read_bundle(path: Path) -> dict[str, Any]:
    arrays, about = read_arrays(path), read_about(path)
    if _OUTLINE in arrays and arrays[_OUTLINE].item() != digest(_outline(about)):
        raise ValueError("it does not have the keys that it was written with")

    def whole(value: Any) -> Any:
        if isinstance(value, dict):
            pairs = value.get("pairs", [])
            return arrays[value["array"]] if "array" in value else {k: whole(v) for k, v in pairs}
        return [*map(whole, value)] if isinstance(value, list) else value

    return {key: whole(value) for key, value in about.items()}


def _outline(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _outline(item) for key, item in value.items()}
    return [*map(_outline, value)] if isinstance(value, list) else None
