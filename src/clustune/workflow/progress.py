"""Show how far a run has come, from the files that its jobs write."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clustune.core.space import Sizes
from clustune.storage.places import PROGRESS
from clustune.workflow.activity import activities, activity_files
from clustune.workflow.resources import shape, sizes_in


@dataclass
class Search:
    name: str
    output: Path
    trials: int
    recount: Callable[[Sizes], int] | None = None  # A space may depend on the data's sizes.

    def rows(self) -> int:
        """0 until the data has been read, which also settles the number of trials."""
        matrix = self.output.parents[1] / "matrix.npz"
        if (rows := shape(matrix)[0]) and self.recount:
            self.trials, self.recount = self.recount(sizes_in(matrix)), None
        return rows


class Estimate:
    """A countdown. When the pace belies it, it is withdrawn until its time has passed."""

    def __init__(self) -> None:
        self._history: list[tuple[float, float]] = []
        self._deadline = 0.0

    def seconds_left(self, now: float, fraction: float) -> float | None:
        if not 0 < fraction < 1:
            return None
        self._history.append((now, fraction))
        # The later half only: the start has imports, and trials that come from the journal.
        then, before = self._history[len(self._history) // 2]
        if now - then < 5 or fraction - before < 0.01:
            return None
        left = (now - then) * (1 - fraction) / (fraction - before)
        if now >= self._deadline or now + left < self._deadline:
            self._deadline = now + left
        promised = self._deadline - now
        return promised if left <= 1.5 * promised + 5 else None


class Progress:
    """One line: rewritten each second on a terminal, else printed twice a minute."""

    def __init__(self) -> None:
        self._searches, self._finished, self._estimate = list[Search](), set[str](), Estimate()
        self._thread = threading.Thread(target=self._show, daemon=True)
        self._stopping, self._live = threading.Event(), sys.stderr.isatty()

    def start(self, searches: Iterable[Search]) -> None:
        self._searches = list(searches)
        for path in [*activity_files(), *(PROGRESS / search.name for search in self._searches)]:
            path.unlink(missing_ok=True)
        self._began = time.time()
        self._thread.start()

    def _show(self) -> None:
        while not self._stopping.wait(1 if self._live else 30):
            line = self.line(time.monotonic())
            if self._live:  # A line that wraps could not be rewritten.
                line = "\r\x1b[K" + line[: shutil.get_terminal_size().columns - 1]
            print(line, end="" if self._live else "\n", file=sys.stderr, flush=True)

    def finish(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()
        print("\r\x1b[K" * self._live, end="", file=sys.stderr)

    def line(self, now: float) -> str:
        done = total = work_done = work = 0
        for job in self._searches:
            # A trial's cost grows with its data, on top of a fixed cost like that of 2,000 rows.
            weight = 2000 + job.rows()
            trials = self._trials_done(job)
            done, total = done + trials, total + job.trials
            work_done, work = work_done + weight * trials, work + weight * job.trials
        phrase = ", ".join(activities()) or "waiting for a job to start"
        if not 0 < done < total:
            return phrase
        left = self._estimate.seconds_left(now, work_done / work)
        estimate = f", about {_duration(left)} left" if left else ""
        return f"{done:,} of {total:,} trials{estimate}; {phrase}"

    def _trials_done(self, job: Search) -> int:
        with suppress(OSError):  # An older file is that of a search which is to run again.
            if job.name in self._finished or job.output.stat().st_mtime > self._began:
                self._finished.add(job.name)
                return job.trials
        with suppress(OSError, ValueError):
            return int((PROGRESS / job.name).read_text())
        return 0


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
