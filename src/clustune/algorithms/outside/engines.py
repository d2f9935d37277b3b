"""Hand a matrix and a setting to another process, and take back its labels."""

import inspect
import json
import subprocess
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from clustune.algorithms.outside import serving
from clustune.algorithms.outside.environment import last_words
from clustune.core.children import Crash, die_with_parent, ending
from clustune.core.command_line import arguments
from clustune.core.costs import unbilled
from clustune.core.matrix import Matrix, dense
from clustune.core.method import Outside
from clustune.core.partition import InvalidLabels
from clustune.errors import InputError
from clustune.storage.files import atomic
from clustune.storage.shared import Shared

Variables = dict[str, str] | None


class Failure(Exception):
    """The other process reported an error."""


class _FileEngine:
    def __init__(
        self, algorithm: Any, X: Matrix, shared: Shared, outside: Outside, variables: Variables
    ) -> None:
        self.given, self._name, self._outside = X, algorithm.name, outside
        self._variables = variables
        # The store's folder is better: a trial that is killed removes no temporary one.
        self._temporary = None if shared.folder else TemporaryDirectory(prefix="clustune-")
        folder = self._temporary.name if self._temporary else str(shared.folder)
        self._stem = Path(folder, shared.name("matrix")).absolute()

    def _matrix_file(self, suffix: str, save: Any) -> str:
        if not (path := self._stem.with_suffix(suffix)).exists():
            with unbilled(), atomic(path) as scratch:
                save(scratch, dense(self.given, self._name))
                scratch.chmod(0o444)  # A program must not change the data of later trials.
        return str(path)


class CommandEngine(_FileEngine):
    def cluster(self, **params: Any) -> np.ndarray:
        data = self._matrix_file(".csv", lambda path, X: np.savetxt(path, X, "%.17g", ","))
        seed = {"seed": params.get("random_state", 0)}
        with TemporaryDirectory(dir=self._stem.parent) as folder:
            clusters = Path(folder, "clusters.txt")
            values = seed | params | {"data": data, "clusters": str(clusters)}
            done = subprocess.run(
                arguments(str(self._outside.command), values),
                cwd=self._outside.folder,
                env=self._variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                preexec_fn=die_with_parent,
            )
            said = last_words(done.stderr.strip() or done.stdout)
            if code := done.returncode:
                raise (Crash if code < 0 else Failure)(f"{ending(code)}: {said}")
            if not clusters.exists():
                raise InvalidLabels(f"the program wrote nothing to {{clusters}}. {said}")
            try:
                labels = np.array(clusters.read_text("utf-8-sig").split(), float)
            except ValueError as error:
                cause = f"{{clusters}} must hold one whole number a line, and no header; {error}"
                raise InvalidLabels(cause) from None
        if len(labels) != (rows := self.given.shape[0]):
            hint = "; {data} has no header" * (len(labels) == rows - 1)
            raise InvalidLabels(
                f"the program wrote {len(labels):,} numbers for {rows:,} rows{hint}"
            )
        return labels


class FunctionEngine(_FileEngine):
    """One process serves all its trials, unless it dies."""

    @cached_property
    def _server(self) -> "Server":
        with unbilled():
            return Server(self._name, self._variables)

    def cluster(self, **params: Any) -> Any:
        seed = int(np.random.randint(2**31))  # The trial has seeded this process's generator.
        try:
            return self._server.ask([self._matrix_file(".npy", np.save), params, seed])
        except Crash:
            del self._server
            raise


class Server:
    """serving.py, under the environment's Python. It ends when its input is closed."""

    def __init__(self, reference: str, variables: Variables) -> None:
        python = Path((variables or {})["CONDA_PREFIX"], "bin", "python")
        if not python.exists():
            raise InputError("its conda environment has no Python", "add python and numpy to it")
        self._process: Any = subprocess.Popen(
            [python, "-c", inspect.getsource(serving), reference],
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            preexec_fn=die_with_parent,
        )
        try:
            declared = self._answer()
        except (Failure, ModuleNotFoundError, Crash) as error:
            cause = f"loading {Path(reference).name} in its environment failed with {error}"
            raise InputError(cause, "check its name and its conda file") from None
        kinds = inspect.Parameter
        self.parameters = {
            name: kinds(name, getattr(kinds, kind), default=None if optional else kinds.empty)
            for name, kind, optional in declared
        }

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *error: object) -> None:
        self._process.communicate()

    def ask(self, request: list[Any]) -> Any:
        with suppress(BrokenPipeError):  # `_answer` will find it gone.
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        return self._answer()

    def _answer(self) -> Any:
        if not (line := self._process.stdout.readline()):
            raise Crash(ending(self._process.wait()))
        match json.loads(line):
            case {"missing": module, "error": error}:
                raise ModuleNotFoundError(error, name=module)
            case {"error": error}:
                raise (MemoryError if "MemoryError" in error.partition(":")[0] else Failure)(error)
            case answer:
                return answer["result"]
