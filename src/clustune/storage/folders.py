"""Whose results a folder holds. A study and one clustering write files of the same names."""

from pathlib import Path
from typing import Any

from clustune.errors import InputError
from clustune.storage.files import read_json
from clustune.storage.places import MODEL, RESULTS, STUDIES

TABLES_FORMAT = 1
_STUDY_FILES = ("evaluate.yaml", "provenance.json", "trials.parquet", "curves.parquet")


def holds_clustering(folder: Path) -> bool:
    return (folder / MODEL).exists()


def holds_study(folder: Path) -> bool:
    """Finished or not, and with or without the store that it ran in."""
    if any((folder / name).exists() for name in _STUDY_FILES):
        return True
    # A study's folder is empty until its searches end; the store's note outlives the folder.
    note = folder.parent / STUDIES.relative_to(RESULTS) / f"{folder.name}.json"
    return note.exists() and folder.is_dir() and not holds_clustering(folder)


def read_provenance(folder: str | Path) -> dict[str, Any]:
    """Of a baseline."""
    if not all(Path(folder, name).is_file() for name in ("provenance.json", "trials.parquet")):
        raise InputError(
            f"the baseline {folder} lacks provenance.json or trials.parquet",
            "name a study's folder of results",
        )
    try:
        provenance = read_json(Path(folder, "provenance.json"))
        newer = provenance["format"] > TABLES_FORMAT
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder}/provenance.json is damaged", "copy it again") from None
    if newer:
        raise InputError(f"{folder} was written by a newer clustune", "upgrade to read it")
    return provenance


def check_room_for_study(name: str) -> None:
    if holds_clustering(folder := RESULTS / name):
        raise InputError(
            f"{folder} holds what `clustune cluster` wrote, which this study would overwrite; "
            "rename that folder, or give the study another name"
        )
