"""A job as its script sees it."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from clustune.digests import file_digest
from clustune.errors import InputError
from clustune.memory import machine_mb
from clustune.places import PROGRESS
from clustune.resources import memory_mb, shape
from clustune.storage import write_text
from clustune.store import mark_missing, missing_reason, seal

_DATA_RULES = ("fetch", "fetch_encoder", "embed", "normalize")


@dataclass
class Task:
    rule: str
    key: str
    inputs: dict[str, Any]
    outputs: dict[str, str]
    settings: dict[str, Any]
    threads: int
    runtime: dict[str, Any]
    terminal: TextIO
    _reported: float = 0.0

    def input(self, name: str) -> Path:
        return Path(self.inputs[name])

    def present(self, name: str) -> list[Path]:
        """The files of a list of inputs, less those of missing datasets."""
        return [path for path in map(Path, self.inputs[name]) if missing_reason(path) is None]

    def output(self, name: str = "file") -> Path:
        return Path(self.outputs[name])

    @property
    def available_mb(self) -> int:
        granted = int(os.environ.get("SLURM_MEM_PER_NODE", 0)) * 2**20 // 10**6
        return self.runtime["memory_mb"] or granted or machine_mb()

    def tell(self, message: str) -> None:
        """Say something to the user as well as to the log."""
        print("\r\x1b[K" * self.terminal.isatty() + message, file=self.terminal, flush=True)
        print(message)

    def progress(self, trials: int) -> None:
        if time.monotonic() - self._reported > 1:
            self._reported = time.monotonic()
            write_text(PROGRESS / self.key, str(trials))

    def carry_out(self, work: Callable[[], None]) -> None:
        """Do the work and seal its outputs; or, if its dataset is missing, pass that fact on."""
        if "file" in self.outputs and (reason := self._missing_input()) is not None:
            return mark_missing(self.output(), reason)
        try:
            self._check_memory()
            work()
            self._check_files()
        except InputError as error:
            if not (self.runtime["allow_missing"] and self.rule in _DATA_RULES):
                raise
            self.tell(f"clustune: going on without {error}")
            return mark_missing(self.output(), str(error))
        for path in self.outputs.values():
            seal(Path(path))
        return (PROGRESS / self.key).unlink(missing_ok=True)

    def _missing_input(self) -> str | None:
        paths = (p for v in self.inputs.values() for p in ([v] if isinstance(v, str) else v))
        return next((r for path in paths if (r := missing_reason(Path(path))) is not None), None)

    def _check_memory(self) -> None:
        # A search is left to try: its figure is a worst case, which few of its trials reach.
        if self.rule == "prepare":
            needed = memory_mb(self.rule, self.inputs, self.settings, self.threads)
            if needed > self.available_mb:
                raise InputError(
                    f"{self.settings['algorithm']} on {shape(self.inputs)[0]:,} rows needs "
                    f"{needed:,} MB of memory and has {self.available_mb:,}; "
                    "add a subsample step or use a larger machine"
                )

    def _check_files(self) -> None:
        for path, checksum in self.settings.get("checksums", {}).items():
            if file_digest(Path(path)) != checksum:
                raise InputError(f"{path} changed mid-run; run again")
