"""Run a rule's script: `launch.py SCRIPT THREADS LOG`, with the job on standard input.

That is two lines of JSON: its inputs, outputs and wildcards, then its settings. Everything that the
job prints goes to its log. A failure also gets one line on the terminal.
"""

import os
import sys
import traceback
from importlib import util
from pathlib import Path

_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
# These spend their threads themselves, so that no result depends on how many there are.
_OWN_THREADS = ("prepare", "random_search", "bayes_search")


def import_clustune() -> None:
    """Import the package by its path, so that a conda job sees nothing else of the host's."""
    sys.path.pop(0)  # This folder, where a script could shadow a library or a plugin's import.
    spec = util.spec_from_file_location("clustune", os.environ["CLUSTUNE_PACKAGE"])
    assert spec and spec.loader
    sys.modules["clustune"] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["clustune"])


def limit_threads(threads: str) -> None:
    os.environ.update({f"{pool}_NUM_THREADS": threads for pool in _POOLS})
    os.environ.update(VECLIB_MAXIMUM_THREADS="1")  # Accelerate's threads do not survive a fork.


def main(script: str, threads: str, log: str) -> int:
    limit_threads("1" if script in _OWN_THREADS else threads)
    import_clustune()
    from clustune.core.garbage import collect_seldom

    collect_seldom()
    from clustune.workflow.interrupt import run_has_ended
    from clustune.workflow.job import Job

    if run_has_ended():
        return 1
    with os.fdopen(os.dup(2), "w") as terminal:
        files, settings = sys.stdin
        job = Job.described(script, files, settings, int(threads), terminal)
        try:
            with Path(log).open("w") as file:
                os.dup2(file.fileno(), 1)
                os.dup2(file.fileno(), 2)
            job.carry_out()
        except Exception as error:
            job.tell_failure(error, log)
            traceback.print_exc()
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
