"""Processes that a trial starts."""

import ctypes
import signal
import sys

_PR_SET_PDEATHSIG = 1


class Crash(Exception):
    """A trial's program died."""


def die_with_parent() -> None:
    """For a new process to call, so that a killed job leaves none behind."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def ending(code: int) -> str:
    return str(signal.strsignal(-code)) if code < 0 else f"exit status {code}"
