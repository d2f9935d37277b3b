"""A job as its script sees it."""

import json
import os
import runpy
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from pydantic import TypeAdapter

from clustune.core.digests import digest, file_digest
from clustune.core.missing_modules import missing_module
from clustune.errors import InputError, describe
from clustune.storage.places import ENVS, SCRIPTS
from clustune.storage.seals import mark_missing, missing_reason, seal
from clustune.workflow.activity import Activity
from clustune.workflow.machine import machine_mb
from clustune.workflow.shortfall import note_shortfall

_DATA_SCRIPTS = ("fetch", "fetch_encoder", "embed", "normalize", "pick")
_SEARCH_SCRIPTS = ("random_search", "bayes_search")
CONDA_REMEDIES = f"add the package to {ENVS / 'clustune.yaml'}", "run without --sdm conda"


@dataclass
class Job:
    """`inputs` and `outputs` are the rule's, by name. Only a stored job has `wildcards`."""

    script: str
    inputs: dict[str, list[str]]
    outputs: dict[str, list[str]]
    wildcards: dict[str, str]
    settings: dict[str, Any]
    threads: int = 1
    runtime: dict[str, Any] = field(default_factory=dict)
    terminal: TextIO = sys.stderr

    @classmethod
    def described(
        cls, script: str, files: str, settings: str, threads: int, terminal: TextIO
    ) -> "Job":
        """From the JSON of its rule's params."""
        inputs, outputs, wildcards = json.loads(files)
        runtime = json.loads(os.environ["CLUSTUNE_RUNTIME"])
        return cls(
            script, inputs, outputs, wildcards, json.loads(settings), threads, runtime, terminal
        )

    def input(self, name: str) -> Path:
        return Path(self.inputs[name][0])

    def present(self, *names: str) -> list[Path]:
        """The files of these inputs, less those of missing datasets."""
        paths = (Path(path) for name in names for path in self.inputs.get(name, []))
        return [path for path in paths if missing_reason(path) is None]

    def output(self, name: str) -> Path:
        return Path(self.outputs[name][0])

    @property
    def available_mb(self) -> int:
        """Local jobs draw on the run's memory; a cluster's job has what it asked for."""
        asked = int(os.environ.get("CLUSTUNE_JOB_MB", sys.maxsize))
        return self.runtime.get("memory_mb") or min(asked, machine_mb())

    @property
    def in_conda(self) -> bool:
        return self.runtime.get("conda", False)

    @property
    def activity(self) -> Activity:
        named = self.settings.get("entry", self.settings) if self.wildcards else {}
        subject = named.get("name") or named.get("encoder") or ""
        return Activity(digest(self.outputs), self.script, subject)

    def tell(self, message: str) -> None:
        """Say something to the user as well as to the log."""
        self._show(message)
        print(message)

    def tell_failure(self, error: Exception, log: str) -> None:
        if absent := missing_module(error):
            error = self._missing_package(str(absent.name))
        self._show(f"clustune: {describe(error)} (log: {log})")

    def _missing_package(self, module: str) -> InputError:
        methods = [member["design"]["method"] for member in self.settings.get("members", [])]
        user = f"method {methods[0]['name']!r}" if len(methods) == 1 else f"the {self.script} job"
        cause = f"{user} needs the module {module!r}"
        if self.in_conda:
            return InputError(f"{cause}, which the conda environment lacks", *CONDA_REMEDIES)
        return InputError(f"{cause}, which is not installed", "install its package with pip")

    def _show(self, message: str) -> None:
        print("\r\x1b[K" * self.terminal.isatty() + message, file=self.terminal, flush=True)

    def run(self) -> None:
        """Call the script's `main` with the settings that it names, as the types that it gives."""
        main = runpy.run_path(str(SCRIPTS / f"{self.script}.py"))["main"]
        hints = {name: kind for name, kind in main.__annotations__.items() if name in self.settings}
        main(
            self, **{n: TypeAdapter(t).validate_python(self.settings[n]) for n, t in hints.items()}
        )

    def carry_out(self) -> None:
        """Run and seal the outputs; or, if the dataset is missing, pass that fact on."""
        inputs = (Path(path) for paths in self.inputs.values() for path in paths if self.wildcards)
        if (reason := next(filter(None, map(missing_reason, inputs)), None)) is None:
            try:
                with self.activity.shown():
                    self.run()
                self._check_files()
                if self.script in _SEARCH_SCRIPTS:
                    note_shortfall(self.output("trials"), self.available_mb)
            except InputError as error:
                if not (self.runtime["allow_missing"] and self.script in _DATA_SCRIPTS):
                    raise
                self.tell(f"clustune: going on without {error}")
                reason = str(error)
        for path in map(self.output, self.outputs):
            mark_missing(path, reason) if reason else seal(path)

    def _check_files(self) -> None:
        read = self.settings.get("checksums", {}) if self.script in _DATA_SCRIPTS else {}
        for path, checksum in read.items():
            if file_digest(Path(path)) != checksum:
                raise InputError(f"{path} changed mid-run; run again")
