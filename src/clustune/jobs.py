"""Jobs and their names.

A job's spec is one JSON string with everything that decides its result: settings, the paths of its
inputs, and digests of its code and libraries. Files in the store are named after their spec, so
studies share them and a changed setting can never meet an old file.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from clustune.digests import canonical, digest, source_digest
from clustune.places import SCRIPTS, STORE
from clustune.store import Checksums

Inputs = dict[str, Any]  # a path or a list of paths under each name
DOWNLOADS = ("fetch", "fetch_encoder")


@dataclass(frozen=True)
class Job:
    rule: str
    key: str
    inputs: Inputs
    outputs: dict[str, str]
    settings: dict[str, Any]

    @property
    def spec(self) -> str:
        return canonical(vars(self))

    @property
    def trials(self) -> int:
        """The most trials that it makes."""
        if self.rule == "bayes_search":
            return self.settings["initial"] + self.settings["steps"]
        if self.rule == "portfolio_search":
            return len(self.settings["listed"])
        return self.settings["trials"] if self.rule == "random_search" else 0

    @property
    def stored(self) -> bool:
        return self.key != self.rule


@cache
def _code(script: str) -> str | None:
    # A download outlives changes to our code: the machine may have no network to repeat it.
    return None if script in DOWNLOADS else source_digest(SCRIPTS / f"{script}.py")


class Jobs(dict[str, Job]):
    """A study's jobs by key."""

    def __init__(self) -> None:
        super().__init__()
        self.checksum = Checksums()

    def store(self, rule: str, title: str, suffix: str, inputs: Inputs, /, **settings: Any) -> str:
        """Add a job that writes one file into the store, and return that file's path."""
        slug = re.sub(r"[^A-Za-z0-9]+", "-", title)[:60].strip("-") or "job"
        key = f"{slug}-{digest(rule, inputs, settings, _code(rule))}"
        path = f"{STORE}/{rule}/{key}{suffix}"
        self[key] = Job(rule, key, inputs, {"file": path}, settings)
        return path

    def publish(
        self, rule: str, script: str, inputs: Inputs, outputs: dict[str, str], /, **settings: Any
    ) -> dict[str, str]:
        """Add a job that writes into the study's own folder, and return its outputs."""
        self[rule] = Job(rule, rule, inputs, outputs, {**settings, "code": _code(script)})
        return outputs

    def files(self, *rules: str) -> list[str]:
        return [path for job in self.values() if job.rule in rules for path in job.outputs.values()]
