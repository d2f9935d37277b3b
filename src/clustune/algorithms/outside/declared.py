"""What is known of such methods without running them."""

import inspect
import shutil
from abc import abstractmethod
from functools import cached_property
from pathlib import Path
from typing import Any

from clustune.algorithms.algorithm import Algorithm, Array
from clustune.algorithms.outside.environment import conda_program, variables
from clustune.core import command_line
from clustune.core.digests import digest, file_digest
from clustune.core.method import Outside
from clustune.core.plugin_source import plugin_identity, with_own_modules
from clustune.core.plugins import check_parameters
from clustune.errors import InputError

_SHELLS = ("sh", "bash", "zsh", "env")


class OutsideAlgorithm(Algorithm):
    def __init__(self, reference: str, outside: Outside) -> None:
        self.name, self.outside = reference, outside

    def prepare(self, X: Array, engine: str, shared: Any = None, *rest: Any, **named: Any) -> Any:
        from clustune.algorithms.outside.engines import CommandEngine, FunctionEngine
        from clustune.storage.shared import Shared

        kind = CommandEngine if self.outside.command else FunctionEngine
        return kind(self, X, shared or Shared(), self.outside, variables(self.outside.conda))

    def identity(self) -> dict[str, Any]:
        """It is the same in any folder, so that a baseline can travel."""
        name, code = self._code()
        environment = self.outside.conda and file_digest(Path(self.outside.conda))
        return {"name": name, "source": digest(code, environment), "versions": {}}

    def check_can_start(self) -> None:
        """Without building the environment."""
        if self.outside.conda:
            conda_program()

    @abstractmethod
    def check(self, parameters: list[str]) -> None:
        """Refuse what could not run with these parameters. This builds the environment."""

    @abstractmethod
    def _code(self) -> tuple[str, Any]:
        """A name, and a digest of the user's code."""


class Command(OutsideAlgorithm):
    has_defaults = False

    def __init__(self, reference: str, outside: Outside) -> None:
        super().__init__(reference, outside)
        self._command = str(outside.command)
        self.takes_seed = command_line.takes_seed(self._command)

    def check_can_start(self) -> None:
        super().check_can_start() if self.outside.conda else self.check([])

    def check(self, parameters: list[str]) -> None:
        program, folder = command_line.split_command(self._command)[0], Path(self.outside.folder)
        # A program from outside the environment would pass for one that it pins.
        prefix = (variables(self.outside.conda) or {}).get("CONDA_PREFIX")
        path = f"{prefix}/bin" if prefix and program not in _SHELLS else None
        if shutil.which(folder / program if "/" in program else program, path=path):
            return
        if (folder / program).is_file():
            raise InputError(
                f"{program} is no program on the PATH",
                "put its interpreter before it",
                f"make it executable and write ./{Path(program).name}",
            )
        if path:
            raise InputError(f"its conda environment has no {program!r}", "add its package there")
        raise InputError(f"there is no program {program!r}", "install it", "give the method conda")

    def watched(self) -> list[Path]:
        """The files that it names, with the modules beside them that Python files import."""
        named = command_line.named_files(self._command, Path(self.outside.folder)).values()
        return list(dict.fromkeys(file for path in named for file in with_own_modules(path)))

    def _code(self) -> tuple[str, Any]:
        files = command_line.named_files(self._command, Path(self.outside.folder))
        words = command_line.split_command(self._command)
        words = [Path(word).name if word in files else word for word in words]
        return f"command:{words[0]}", [words, [*map(file_digest, self.watched())]]


class Function(OutsideAlgorithm):
    """A Python function or estimator in a conda environment."""

    @cached_property
    def takes_seed(self) -> bool:  # type: ignore[override]
        return "random_state" in self._parameters

    @cached_property
    def _parameters(self) -> dict[str, inspect.Parameter]:
        from clustune.algorithms.outside.engines import Server

        with Server(self.name, variables(self.outside.conda)) as server:
            return server.parameters

    def check(self, parameters: list[str]) -> None:
        check_parameters(self._parameters, parameters)

    def _code(self) -> tuple[str, Any]:
        if ".py:" not in self.name:  # The environment's file decides what a module holds.
            return self.name, self.name
        found = plugin_identity(self.name)
        return found["name"], [found["name"], found["source"]]
