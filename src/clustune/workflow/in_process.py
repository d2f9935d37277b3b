"""Run the scripts that make tables and figures in Snakemake's own process.

They are many and short, and importing their libraries takes longer than any of them.
"""

import sys
import threading
import traceback
import warnings
from pathlib import Path

from clustune.workflow.job import Job

_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings and Python's warnings are global.


class ScriptFailed(Exception):
    """The user has been told why."""


def run_here(script: str, files: str, settings: str, log: str) -> None:
    job = Job.described(script, files, settings, 1, sys.stderr)
    with _ONE_AT_A_TIME, Path(log).open("w") as file, warnings.catch_warnings(record=True) as said:
        try:
            job.carry_out()
        except Exception as error:
            job.tell_failure(error, log)
            traceback.print_exc(file=file)
            raise ScriptFailed from None
        finally:
            file.writelines(f"{warning}\n" for warning in said)
