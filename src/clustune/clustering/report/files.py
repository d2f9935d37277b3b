"""The files in the results of `clustune cluster`."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from clustune.clustering.assigning import named
from clustune.clustering.given import Given, heading_beside
from clustune.clustering.keeping import save_rows
from clustune.clustering.report.labelling import has_new_labels, to_label
from clustune.clustering.report.page import render
from clustune.clustering.report.summary import summary
from clustune.clustering.result import Result
from clustune.clustering.rows import profile
from clustune.clustering.storing import load_model, save_model
from clustune.errors import InputError
from clustune.report.escape import as_csv
from clustune.storage.files import write_text, write_together
from clustune.storage.places import MODEL, ROWS

TO_LABEL = 20
_TO_LABEL_FILE = "to_label.csv"


def write_results(folder: Path, result: Result, given: Given, news: list[str], anew: bool) -> str:
    """All files or none. `anew` says that any in the folder are of another run. Gives a summary."""
    rows = result.require_rows("a report")
    texts = {name: as_csv(table) for name, table in _tables(result, given).items()}
    texts["report.html"] = render(result, given, folder, news)
    writers: dict[Path, Callable[[Path], object]] = {
        folder / name: partial(write_text, text=text) for name, text in texts.items()
    }
    writers[folder / MODEL] = partial(save_model, result.for_keeping())
    if rows.resamples.rerun:  # They come from a search, and not from this folder.
        writers[folder / ROWS] = partial(save_rows, result, given)

    at_risk = [folder / MODEL] if anew and _was_revised(folder / MODEL) else []
    if has_new_labels(folder / _TO_LABEL_FILE, given.keys, rows.table.classes):
        at_risk.append(folder / _TO_LABEL_FILE)
    copies = {_free_name(path): path for path in at_risk}
    writers |= {copy: partial(shutil.copyfile, path) for copy, path in copies.items()}
    kept = [f"Your work on {path.name} is kept in {copy}." for copy, path in copies.items()]
    said = summary(result, given, folder, news + kept)
    write_together(writers)
    return said


def _tables(result: Result, given: Given) -> dict[str, pd.DataFrame]:
    keys, current, labels = given.keys, result.current, result.labels(result.current)
    clusters = keys.assign(
        cluster=labels,
        name=named(labels, result.names(current)),
        confidence=result.confidence(current),
    )
    others = map(result.model.as_found, range(1, len(result.model.clusterings)))
    columns = given.described + result.require_rows("a profile").columns
    compared = profile(columns, labels, current.numbers)
    described = result.describe().drop(columns="typical_rows")
    compared = compared.rename(columns=partial(heading_beside, role="data"))
    return {
        "clusters.csv": clusters,
        "profile.csv": described.join(compared, rsuffix=" (data)").reset_index(),
        "levels.csv": keys.assign(
            **{f"level_{n}": result.labels(level) for n, level in enumerate(result.levels)}
        ),
        "alternatives.csv": keys.assign(
            **{f"alternative_{other.which}": result.labels(other) for other in others}
        ),
        _TO_LABEL_FILE: to_label(result, given, clusters),
    }


def _was_revised(path: Path) -> bool:
    try:
        return path.is_file() and load_model(path).revised
    except InputError:
        return False


def _free_name(path: Path) -> Path:
    copies = (path.with_stem(f"{path.stem}-{number}") for number in range(1, 10**6))
    return next(copy for copy in copies if not copy.exists())
