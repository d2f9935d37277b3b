"""What every script does around its work."""

import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from clustune.core.digests import file_digest
from clustune.core.garbage import collect_seldom
from clustune.core.missing_modules import missing_module
from clustune.core.thread_limits import limit_process
from clustune.errors import InputError, describe
from clustune.storage.seals import mark_missing, missing_reason, seal

_TERMINAL = os.dup(2)


def tell(message: str) -> None:
    """Say something to the user as well as to the log."""
    over_progress = "\r\x1b[K" * os.isatty(_TERMINAL)
    os.write(_TERMINAL, f"{over_progress}{message}\n".encode(errors="replace"))
    print(message)


@contextmanager
def running(snakemake: Any, library_threads: int | None = None) -> Iterator[None]:
    """Send what the block prints to the log, say a failure in one line, and seal the outputs.

    A script that spends its threads itself gives the libraries one, so that no result depends on
    how many there are.
    """
    collect_seldom()
    limit_process(library_threads or snakemake.threads)
    with Path(snakemake.log[0]).open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    if {"dataset", "texts"} & {*snakemake.wildcards.keys()}:  # Its one dataset may be missing.
        for reason in filter(None, map(missing_reason, map(Path, snakemake.input))):
            _end_as_missing(snakemake, reason)
    try:
        yield
        _check_unchanged(snakemake.params.get("checksums", {}))
    except Exception as error:
        traceback.print_exc()
        if isinstance(error, InputError) and snakemake.params.get("allow_missing"):
            tell(f"clustune: going on without {error}")
            _end_as_missing(snakemake, str(error))
        tell(f"clustune: {_cause(error, snakemake)}")
        sys.exit(1)
    for path in snakemake.output:
        seal(Path(path))


def _end_as_missing(snakemake: Any, reason: str) -> None:
    for path in snakemake.output:
        mark_missing(Path(path), reason)
    sys.exit()


def _check_unchanged(checksums: Mapping[str, str]) -> None:
    for path, checksum in checksums.items():
        if file_digest(Path(path)) != checksum:
            raise InputError(f"{path} changed mid-run; run again")


def _cause(error: Exception, snakemake: Any) -> str:
    if not (absent := missing_module(error)):
        return describe(error)
    names = [method.name for method in snakemake.params.get("methods", [])]
    user = f"method {names[0]!r}" if len(names) == 1 else f"the {snakemake.rule} job"
    remedy = "install it with pip, or add it to the method's conda file if it has one"
    return f"{user} needs the module {absent.name!r}, which is not installed; {remedy}"
