"""Run a rule's script: `launch.py SCRIPT THREADS LOG`, with the job's spec on standard input.

Everything that the job prints goes to its log. A failure also gets one line on the terminal.
"""

import json
import os
import runpy
import sys
import traceback
from importlib import util
from pathlib import Path

_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")


def import_clustune() -> None:
    """Import the package by its path, so that a conda job sees nothing else of the host's."""
    spec = util.spec_from_file_location("clustune", os.environ["CLUSTUNE_PACKAGE"])
    assert spec and spec.loader
    sys.modules["clustune"] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["clustune"])


def main(script: str, threads: str, log: str) -> int:
    os.environ.update({f"{pool}_NUM_THREADS": threads for pool in _POOLS})
    scripts = Path(sys.path.pop(0))  # Off the path, where a script could shadow a plugin's import.
    import_clustune()
    from clustune.errors import describe
    from clustune.task import Task

    runtime = json.loads(os.environ["CLUSTUNE_RUNTIME"])
    with os.fdopen(os.dup(2), "w") as terminal:
        task = Task(
            **json.load(sys.stdin), threads=int(threads), runtime=runtime, terminal=terminal
        )
        try:
            with Path(log).open("w") as file:
                os.dup2(file.fileno(), 1)
                os.dup2(file.fileno(), 2)
            task.carry_out(lambda: runpy.run_path(str(scripts / f"{script}.py"))["main"](task))
        except Exception as error:
            task.tell(f"clustune: {describe(error)} (log: {log})")
            traceback.print_exc()
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
