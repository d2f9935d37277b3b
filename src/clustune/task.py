"""A job as its script sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from clustune.errors import InputError
from clustune.memory import machine_mb
from clustune.resources import memory_mb, shape
from clustune.store import mark_missing, missing_reason


@dataclass(frozen=True)
class Task:
    rule: str
    key: str
    inputs: dict[str, Any]
    outputs: dict[str, str]
    settings: dict[str, Any]
    threads: int
    runtime: dict[str, Any]
    terminal: TextIO

    def tell(self, message: str) -> None:
        """Say something to the user as well as to the log."""
        print(message)
        print(message, file=self.terminal, flush=True)

    def input(self, name: str) -> Path:
        return Path(self.inputs[name])

    def output(self, name: str = "file") -> Path:
        return Path(self.outputs[name])

    def carry_out(self, work: Callable[[], None]) -> None:
        """Do the work, unless its dataset is missing; then pass that fact on."""
        if "file" not in self.outputs:
            return work()
        for paths in self.inputs.values():
            for path in [paths] if isinstance(paths, str) else paths:
                if (reason := missing_reason(Path(path))) is not None:
                    return mark_missing(self.output(), reason)
        needed = memory_mb(self.rule, self.inputs, self.settings, self.threads)
        # A search is left to try: the figure for it is a worst case, which few trials reach.
        if self.rule == "prepare" and needed > (
            available := self.runtime["memory_mb"] or machine_mb()
        ):
            raise InputError(
                f"{self.settings['algorithm']} on {shape(self.inputs)[0]:,} rows needs {needed:,} MB "
                f"of memory and has {available:,}; add a subsample step or use a larger machine"
            )
        try:
            return work()
        except InputError as error:
            if not self.runtime["allow_missing"]:
                raise
            self.tell(f"clustune: going on without {error}")
            return mark_missing(self.output(), str(error))
