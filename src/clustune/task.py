"""A job as its script sees it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Task:
    rule: str
    key: str
    inputs: dict[str, Any]
    outputs: dict[str, str]
    settings: dict[str, Any]
    threads: int

    def input(self, name: str) -> Path:
        return Path(self.inputs[name])

    def output(self, name: str = "file") -> Path:
        return Path(self.outputs[name])
