"""The values of the rules' wildcards.

Each names a set of settings and ends in their digest. A stored job gets the settings that its path
names and no others, so studies share files and a changed setting can never meet an old file.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic_core import to_jsonable_python

from clustune.core.digests import digest
from clustune.core.source_digest import source_digest
from clustune.storage.places import PACKAGE, SCRIPTS

Settings = dict[str, Any]
WILDCARDS = (
    *("source", "encoder", "texts", "dataset", "index", "batch"),
    *("environment", "loan", "check", "picker", "assessment", "analysis"),
)
ANALYSIS_CODE = ("core", "kernels", "scoring", "analysis", "picking", "experiment")
PICKER_CODE = ("core", "kernels", "data", "scoring", "picking", "clustering")
REPORT_CODE = (*ANALYSIS_CODE, "report")


class Names(dict[str, Settings]):
    def __init__(self, suffix: str = "") -> None:
        self._suffix = suffix

    def add(self, title: str, /, **settings: Any) -> str:
        return self._add(title, digest(to_jsonable_python(settings))[:10], settings)

    def add_download(self, rule: str, title: str, /, **settings: Any) -> str:
        """Its name outlives our releases: the machine may have no network to repeat it."""
        return self._add(title, digest(rule, {}, settings, None), settings)

    def _add(self, title: str, key: str, settings: Settings) -> str:
        words = re.sub(r"[^A-Za-z0-9]+", "-", title)[:60].strip("-") or "job"
        name = f"{words}-{key}{self._suffix}"
        self[name] = settings
        return name

    def settings(self, wildcards: Mapping[str, str]) -> Settings:
        """A wildcard that names nothing, such as a number of trials, is a setting itself."""
        merged: Settings = {}
        for wildcard, value in wildcards.items():
            merged |= self.get(value, {wildcard: value})
        return merged


@cache
def code_digest(*layers: str) -> str:
    """For work that is cheap to redo, which any edit to these layers or to a script then repeats.

    Matrices, indexes and trials are keyed by declared revisions instead.
    """
    folders = [SCRIPTS, *(PACKAGE / layer for layer in layers)]
    return digest(list(map(source_digest, folders)))
