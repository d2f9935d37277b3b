"""Who is using the store, and which of its files are still wanted."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import IO

from clustune.errors import InputError
from clustune.storage.files import lock, read_json, write_json
from clustune.storage.places import DATASETS, JOURNALS, RESULTS, STORE, STUDIES
from clustune.storage.seals import SEALS, seal_of

# What the workflow writes into the folder of a further metric.
_METRIC_FILES = (
    *(f"{name}.{kind}" for name in ("figure1", "figure2", "figure3") for kind in ("pdf", "png")),
    *(f"comparison.{kind}" for kind in ("pdf", "png", "tex", "parquet")),
    *("scores.csv", "scores.tex", "ranks.parquet", "curves.parquet"),
    *("protocol.tex", "protocol.bib"),
)


def claim() -> IO[bytes]:
    """Keep other runs out for as long as the result lives. A killed run leaves nothing to undo."""
    try:
        return lock(STORE / "run.lock", wait=False)
    except BlockingIOError:
        raise InputError(
            f"another run is using {RESULTS.resolve()}; wait for it, or run in another folder"
        ) from None


def register(study: str, names: Iterable[str]) -> None:
    """Note the names under which a study keeps its work."""
    (RESULTS / study).mkdir(parents=True, exist_ok=True)
    write_json(STUDIES / f"{study}.json", {"names": sorted(names)})


def unused() -> list[Path]:
    """Whatever was not part of the last run of a study that still has a folder of results."""
    studies = [
        {*read_json(path)["names"], "matrix"}
        for path in STUDIES.glob("*.json")
        if (RESULTS / path.stem).is_dir()
    ]

    def used(*names: str) -> bool:
        return any(study.issuperset(names) for study in studies)

    def strays(folder: Path) -> Iterator[Path]:
        for path in folder.iterdir():
            if folder == JOURNALS:  # Its files are named after a dataset and a method.
                wanted = any(used(*file.stem.split(".")[:2]) for file in path.iterdir())
            else:
                wanted = used(path.stem) and folder.name != "logs"
            if not wanted:
                yield path
            elif folder == DATASETS:
                yield from (part for part in path.iterdir() if not used(path.name, part.stem))

    folders = (path for path in STORE.iterdir() if path.is_dir() and path not in (STUDIES, SEALS))
    found = {path for folder in folders for path in strays(folder)}
    kept = {seal_of(path) for path in RESULTS.rglob("*") if found.isdisjoint([path, *path.parents])}
    return sorted(found | set(SEALS.glob("*")) - kept)


def remove_other_metrics(study_folder: Path, kept: Collection[str]) -> None:
    """Delete what earlier runs wrote for metrics that are gone. A person's own files stay."""
    for curves in list(study_folder.glob("*/curves.parquet")):
        folder = curves.parent
        if folder.name in kept or not seal_of(curves).exists():
            continue
        for name in _METRIC_FILES:
            (folder / name).unlink(missing_ok=True)
        if not any(folder.iterdir()):
            folder.rmdir()


def remove(path: Path) -> int:
    """Delete a file or folder, and return its size in bytes."""
    size = sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    return size
