"""Show how far a run has come, from the files that its searches write."""

import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from clustune.jobs import Job
from clustune.places import PROGRESS
from clustune.resources import shape


class Progress:
    """One line: rewritten each second on a terminal, else printed twice a minute."""

    def __init__(self) -> None:
        self._searches, self._finished = list[Job](), set[str]()
        self._thread, self._stopping = (
            threading.Thread(target=self._show, daemon=True),
            threading.Event(),
        )
        self._live = sys.stderr.isatty()

    def start(self, searches: list[Job]) -> None:
        self._searches = searches
        self._thread.start()

    def _show(self) -> None:
        began = time.monotonic()
        while self._searches and not self._stopping.wait(1 if self._live else 30):
            line = self.line(time.monotonic() - began)
            print(
                f"\r\x1b[K{line}" if self._live else f"{line}\n",
                end="",
                file=sys.stderr,
                flush=True,
            )

    def finish(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()
        print("\r\x1b[K" * self._live, end="", file=sys.stderr)

    def line(self, elapsed: float) -> str:
        done = total = 0
        work_done = work = 0.0
        for job in self._searches:
            # A trial's cost grows with its data, on top of a fixed cost like that of 2,000 rows.
            trials, weight = self._trials_done(job), 2000 + shape(job.inputs)[0]
            done, total = done + trials, total + job.trials
            work_done, work = work_done + weight * trials, work + weight * job.trials
        left = f", about {_duration(elapsed * (work / work_done - 1))} left" if done else ""
        return f"{done:,} of {total:,} trials" + (left if done < total else "; analysing them")

    def _trials_done(self, job: Job) -> int:
        if job.key in self._finished or Path(job.outputs["file"]).exists():
            self._finished.add(job.key)
            return job.trials
        with suppress(OSError, ValueError):
            return int((PROGRESS / job.key).read_text())
        return 0


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
