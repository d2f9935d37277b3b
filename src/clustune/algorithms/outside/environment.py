"""A method's conda environment. It lies in the store, under a digest of its file."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from clustune.core.digests import file_digest
from clustune.errors import InputError
from clustune.storage.files import lock, write_text
from clustune.storage.places import ENVIRONMENTS

_HOST_LIBRARIES = ("PYTHONPATH", "PYTHONHOME", "R_LIBS", "R_HOME")
_LAST_CHARACTERS = 400


def environment_name(file: str) -> str:
    return f"conda-{file_digest(Path(file))[:10]}"


def conda_program() -> str:
    names = [*filter(None, map(os.environ.get, ("MAMBA_EXE", "CONDA_EXE"))), "mamba", "conda"]
    if program := next(filter(None, map(shutil.which, ["micromamba", *names])), None):
        return program
    raise InputError("its conda environment takes micromamba, mamba or conda", "install one")


def build(file: str) -> Path:
    """Returns the environment's folder, and does nothing if that is whole."""
    prefix = (ENVIRONMENTS / environment_name(file)).absolute()
    built = prefix / ".clustune"  # It holds the prefix, since an environment cannot be moved.
    with lock(prefix.with_suffix(".lock"), wait=True):
        if not (built.exists() and built.read_text("utf-8") == str(prefix)):
            shutil.rmtree(prefix, ignore_errors=True)
            command = [conda_program(), "env", "create", "--yes", "--file", file]
            done = subprocess.run([*command, "--prefix", prefix], capture_output=True)
            if done.returncode:
                cause = (
                    f"{Path(file).name} cannot be built: {last_words(done.stdout + done.stderr)}"
                )
                raise InputError(cause, "check its packages and channels")
            write_text(built, str(prefix))
    return prefix


@cache
def variables(file: str | None) -> dict[str, str] | None:
    """Those of the environment once it is activated, which is too slow to do for each trial."""
    if file is None:
        return None
    own = {name: value for name, value in os.environ.items() if name not in _HOST_LIBRARIES}
    command = [conda_program(), "run", "--prefix", str(build(file)), "env", "-0"]
    listing = os.fsdecode(subprocess.check_output(command, env=own | {"PYTHONNOUSERSITE": "1"}))
    return dict(entry.split("=", 1) for entry in listing.split("\0") if "=" in entry)


def last_words(output: bytes) -> str:
    """The end of a program's output, where it says what went wrong."""
    return " ".join(output.decode(errors="replace").split())[-_LAST_CHARACTERS:]
