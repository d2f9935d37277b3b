"""Ctrl-C: one line, and no traceback."""

import atexit
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

STATUS = 128 + signal.SIGINT


def announce(stream: int = 2) -> None:
    line = "clustune: interrupted; the same command resumes from here\n"
    os.write(stream, ("\r\x1b[K" * os.isatty(stream) + line).encode())


def hold() -> None:
    """Keep a Ctrl-C waiting, here and in programs started from here, until `release`."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def release() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def end_at_once() -> None:
    """For Snakemake's process. A run survives any kill, whereas an exception may be swallowed."""

    def stop(*_: object) -> NoReturn:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # `clustune evaluate` passes on a second.
        # A new program keeps the jobs as its children, and has no thread that could start another.
        os.execv(sys.executable, [sys.executable, "-m", __name__])

    _handle(stop)


def end_after_cancelling() -> None:
    """Jobs on a cluster would outlive this process; SystemExit has Snakemake cancel them."""

    def stop(*_: object) -> NoReturn:
        announce()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        atexit.register(os._exit, STATUS)  # Snakemake would turn it into 1.
        sys.exit(STATUS)

    _handle(stop)


def _handle(stop: Callable[..., NoReturn]) -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a script's background
        signal.signal(signal.SIGINT, stop)
    release()


if __name__ == "__main__":
    import psutil

    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()
    announce()
    sys.exit(STATUS)
