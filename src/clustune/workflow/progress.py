"""Show how far a run has come, from the files that its jobs write."""

import math
import shutil
import sys
import threading
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from clustune.core.space import Sizes, parse_space, space_size
from clustune.errors import InputError
from clustune.storage.files import write_text
from clustune.workflow.names import Names, Settings
from clustune.workflow.resources import shape, sizes_in


class Counter:
    """A job's count of its trials, written beside its output at most once a second."""

    def __init__(self, output: Path) -> None:
        self.path, self._trials, self._written = output.with_suffix(".count"), 0, 0.0

    def add(self) -> None:
        self._trials += 1
        if time.monotonic() - self._written > 1:
            self._written = time.monotonic()
            write_text(self.path, str(self._trials))


def count_trials(search: Settings, sizes: Sizes | None = None) -> int:
    """A search ends early if it has tried every setting."""
    count = 0.0
    for method in search["methods"]:
        try:
            settings = space_size(parse_space(method.design.method.space, sizes))
        except InputError:  # The space waits for the data's sizes, or its job will refuse it.
            settings = math.inf
        if "seeds" in search:
            steps = int(search["initial"]) + int(search["steps"])
            count += int(search["seeds"]) * min(steps, settings)
        else:
            listed = len(method.portfolio[: int(search["tries"])])
            count += min(int(search["trials"]), settings) + min(listed, settings)
    return int(count)


class Search:
    def __init__(self, settings: Settings, output: Path) -> None:
        self.trials, self.rows = count_trials(settings), 0
        self._settings, self._output, self._began = settings, output, time.time()
        self._count, self._finished = Counter(output).path, False
        self._count.unlink(missing_ok=True)

    def trials_done(self) -> int:
        matrix = self._output.parents[1] / "matrix.npz"
        if not self.rows and shape(matrix)[0]:  # A space may depend on the data's sizes.
            sizes = sizes_in(matrix)
            self.rows, self.trials = sizes.n, count_trials(self._settings, sizes)
        with suppress(OSError):  # An older file is that of a search which is to run again.
            self._finished = self._finished or self._output.stat().st_mtime > self._began
        with suppress(OSError, ValueError):
            return self.trials if self._finished else int(self._count.read_text())
        return 0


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

    def __init__(self, names: Names) -> None:
        self._names, self._estimate = names, Estimate()
        self._thread = threading.Thread(target=self._show, daemon=True)
        self._stopping, self._live = threading.Event(), sys.stderr.isatty()

    def start(self, due: Iterable[Any], running: Collection[Any]) -> None:
        """Both hold Snakemake's jobs, and it keeps `running` up to date."""
        self._running = running
        self._searches = [
            Search(self._names.settings(job.wildcards), Path(job.output[0]))
            for job in due
            if job.name in ("random_search", "bayes_search")
        ]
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
        for search in self._searches:
            trials = search.trials_done()
            # A trial's cost grows with its data, on top of a fixed cost like that of 2,000 rows.
            weight = 2000 + search.rows
            done, total = done + trials, total + search.trials
            work_done, work = work_done + weight * trials, work + weight * search.trials
        phrase = self._activity() or "waiting for a job to start"
        if not 0 < done < total:
            return phrase
        left = self._estimate.seconds_left(now, work_done / work)
        estimate = f", about {_duration(left)} left" if left else ""
        return f"{done:,} of {total:,} trials{estimate}; {phrase}"

    def _activity(self) -> str:
        datasets: dict[str, set[str]] = {}
        for job in list(self._running):
            name = self._names.settings(job.wildcards).get("name")
            datasets.setdefault(job.name, set()).update(filter(None, [name]))
        return ", ".join(
            f"{rule} on {len(names)} datasets" if len(names) > 1 else " on ".join([rule, *names])
            for rule, names in sorted(datasets.items())
        )


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
