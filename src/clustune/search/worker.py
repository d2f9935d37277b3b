"""Run untrusted calls in a forked process, so that a hang or a crash costs one call.

The process serves call after call and is replaced only when lost, which keeps isolation cheap.
"""

import os
import signal
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

import psutil

from clustune.core.children import die_with_parent, ending

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: int


class Lost(Exception):
    """A call took its process with it. The arguments are a status and a message."""


class Worker:
    def __init__(self, work: Callable[..., Any], limits: Limits) -> None:
        self._work, self._limits = work, limits
        self._process: Any = None

    def __call__(self, *arguments: Any) -> Any:
        self.send(*arguments)
        return first_done([self]).result()

    def send(self, *arguments: Any) -> None:
        if self._process is None:
            self._start()
        self._sent, self._looks = time.monotonic(), 0
        self._breach: Lost | None = None
        with suppress(ConnectionError):  # `result` will find the process gone.
            self.pipe.send(arguments)

    def result(self) -> Any:
        """Once `first_done` has given this worker."""
        if self._breach:
            self.close()
            raise self._breach
        try:
            if not self.pipe.poll():
                raise EOFError
            result = self.pipe.recv()
        except (EOFError, ConnectionError):
            raise self._crash() from None
        if isinstance(result, OSError | ModuleNotFoundError):
            raise result
        return result

    def has_failed(self) -> bool:
        """Whether the call in hand has died, or passed a limit."""
        if self._looks % 20 == 0:  # Finding children reads the whole process table.
            self._watched = self._family()
        self._looks, limits = self._looks + 1, self._limits
        if time.monotonic() - self._sent > limits.seconds:
            self._breach = Lost("timeout", f"took longer than limits.seconds, {limits.seconds:g}")
        elif sum(map(_resident_mb, self._watched)) > self._inherited_mb + limits.memory_mb:
            self._breach = Lost("memory", f"took more than {limits.memory_mb} MB, its limit")
        return bool(self._breach) or not self._process.is_alive()

    def is_due_a_look(self) -> bool:
        return time.monotonic() - self._sent > (self._looks + 1) * _POLL_SECONDS

    def close(self) -> None:
        if self._process is not None:
            for process in self._family():
                with suppress(psutil.Error):
                    process.kill()
            self._process.join()
            self.pipe.close()
            self._process = None

    def _start(self) -> None:
        context = get_context("fork")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._work, theirs, self.pipe))
        # What the caller holds is shared with the process, and is no trial's doing.
        self._inherited_mb = _resident_mb(psutil.Process())
        self._process.start()
        theirs.close()

    def _family(self) -> list[psutil.Process]:
        try:
            process = psutil.Process(self._process.pid)
            return [process, *process.children(recursive=True)]
        except psutil.Error:
            return []

    def _crash(self) -> Lost:
        self._process.join(1)
        code = self._process.exitcode or 0
        if -code in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP):
            time.sleep(1)  # If the whole job is being killed, die before blaming the trial.
        self.close()
        if -code == signal.SIGKILL:
            return Lost("crash", "its process was killed, most likely for want of memory")
        return Lost("crash", f"its process ended: {ending(code)}")


def first_done(workers: Collection[Worker]) -> Worker:
    """Wait for one of the busy `workers` to answer or to fail."""
    while True:
        ready = wait([worker.pipe for worker in workers], _POLL_SECONDS)
        for worker in workers:  # The oldest first, so that none is passed over for long.
            if worker.pipe in ready or (worker.is_due_a_look() and worker.has_failed()):
                return worker


def _resident_mb(process: psutil.Process) -> float:
    try:
        return process.memory_info().rss / 1e6
    except psutil.Error:
        return 0


def _serve(work: Callable[..., Any], pipe: Connection, parents_end: Connection) -> None:
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()
    with suppress(OSError):  # On Linux, be the kernel's first choice to kill.
        Path("/proc/self/oom_score_adj").write_text("1000")
    while True:
        try:
            arguments = pipe.recv()
        except EOFError:
            os._exit(0)
        try:
            result = work(*arguments)
        except (OSError, ModuleNotFoundError) as error:
            result = error
        pipe.send(result)
