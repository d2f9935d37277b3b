"""What a job is doing, in files that the progress line reads, perhaps from another machine."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from clustune.storage.files import write_text
from clustune.storage.places import PROGRESS

_VERBS = {
    "fetch": "fetching",
    "fetch_encoder": "fetching",
    "normalize": "reading",
    "embed": "embedding",
    "prepare": "building an index of",
    "random_search": "searching",
    "bayes_search": "searching",
    "verify": "checking the engines on",
    **dict.fromkeys(["table2", "scores", "comparison", "page"], "drawing"),
}


def search_name(rule: str, wildcards: Mapping[str, Any]) -> str:
    return f"{wildcards['dataset']}.{wildcards['batch']}.{rule}"


class Counter:
    """A job's count of its trials, written at most once a second."""

    def __init__(self, name: str) -> None:
        self._path, self._trials, self._written = PROGRESS / name, 0, 0.0

    def add(self) -> None:
        self._trials += 1
        if time.monotonic() - self._written > 1:
            self._written = time.monotonic()
            write_text(self._path, str(self._trials))


class Activity:
    """`key` is the same for each attempt at a job, so that a killed one's word is replaced."""

    def __init__(self, key: str, script: str, subject: str) -> None:
        verb = "drawing" if "figure" in script else _VERBS.get(script, "analysing")
        self._path, self._words = PROGRESS / f"{key}.doing", f"{verb}\n{subject}"

    @contextmanager
    def shown(self) -> Iterator[None]:
        with suppress(OSError):
            write_text(self._path, self._words)
        try:
            yield
        finally:
            self._path.unlink(missing_ok=True)


def activity_files() -> list[Path]:
    return list(PROGRESS.glob("[!.]*.doing"))


def activities() -> list[str]:
    """One phrase for each kind of work that is going on."""
    subjects: dict[str, set[str]] = {}
    for path in activity_files():
        with suppress(OSError):  # Its job has just ended.
            verb, _, subject = path.read_text("utf-8").partition("\n")
            subjects.setdefault(verb, set()).update(filter(None, [subject]))
    return [
        f"{verb} {len(names)} datasets" if len(names) > 1 else " ".join([verb, *names])
        for verb, names in sorted(subjects.items())
    ]
