"""The folder under results/ that a file's results get. A study and a clustering never share one."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from clustune.errors import InputError
from clustune.storage.folders import holds_clustering, holds_study
from clustune.storage.places import RESULTS


def study_name(path: Path) -> str:
    return _free_name(path, holds_clustering, "-study")


def clustering_folder(path: Path, given: str | None) -> Path:
    if given is not None and not re.fullmatch(r"\w[\w.-]{0,99}", given):
        raise InputError(f"{given!r} cannot name a folder", "use letters, digits, - and _")
    folder = RESULTS / (given or _free_name(path, holds_study, "-clusters"))
    if holds_study(folder):
        raise InputError(f"{folder} holds the results of a study", "pass another --name")
    home = next(place for place in (folder, *folder.parents) if place.exists())
    if not (home.is_dir() and os.access(home, os.W_OK)):
        raise InputError(f"{folder} cannot be written to", "run this in another folder")
    return folder


def _free_name(path: Path, is_taken: Callable[[Path], bool], suffix: str) -> str:
    stem = path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    name = re.sub(r"\W+", "-", stem)[:60].strip("-") or "data"
    while is_taken(RESULTS / name):
        name += suffix
    return name
