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
    import psutil

    def stop(*_: object) -> NoReturn:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # `clustune evaluate` passes on a second.
        terminal = _fall_silent()
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
        announce(terminal)
        os._exit(STATUS)

    _handle(stop)


def run_has_ended() -> bool:
    """For a job to ask at its start: one that was started during a Ctrl-C would run on unseen."""
    import psutil

    try:
        return psutil.Process(int(os.environ["CLUSTUNE_RUN"])).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def end_after_cancelling() -> None:
    """Jobs on a cluster would outlive this process; SystemExit has Snakemake cancel them."""

    def stop(*_: object) -> NoReturn:
        announce(_fall_silent())
        atexit.register(os._exit, STATUS)  # Snakemake would turn it into 1.
        sys.exit(STATUS)

    _handle(stop)


def _fall_silent() -> int:
    """Returns a stream to what was the standard error."""
    terminal = os.dup(2)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    return terminal


def _handle(stop: Callable[..., NoReturn]) -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a script's background
        signal.signal(signal.SIGINT, stop)
    release()
