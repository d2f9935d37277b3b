"""The files in the results of `clustune cluster`."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from clustune.clustering.assigning import named
from clustune.clustering.given import Given
from clustune.clustering.keeping import save_rows
from clustune.clustering.model import Model
from clustune.clustering.report.labelling import to_label
from clustune.clustering.report.page import render
from clustune.clustering.report.profile import profile_table
from clustune.clustering.report.summary import summary
from clustune.clustering.result import Result
from clustune.clustering.storing import read_model, save_model
from clustune.core.digests import file_digest
from clustune.errors import InputError
from clustune.report.escape import as_csv, joining_notes
from clustune.storage.changes import Writer, changing, numbered, reading, replace_files
from clustune.storage.files import write_text
from clustune.storage.places import MODEL, ROWS

TO_LABEL = 20


def state_of(folder: Path) -> str | None:
    """Take it before reading the folder. It differs once another command has changed that."""
    with reading(folder):
        return _state(folder)


def write_results(
    folder: Path,
    state: str | None,
    result: Result,
    given: Given,
    news: list[str],
    anew: bool,
    more: dict[str, pd.DataFrame] | None = None,
) -> str:
    """All files or none. `anew` says that any in the folder are of another run. Gives a summary.

    `more` has further tables, by the names of their files.
    """
    rows = result.require_rows("a report")
    rows.make_all_runs()  # At once, since they share work.
    tables = _tables(result, given) | (more or {})
    texts = {name: as_csv(table) for name, table in tables.items()}
    texts["report.html"] = render(result, given, folder, news)
    writers: dict[str, Writer] = {name: partial(write_text, text=texts[name]) for name in texts}
    model = result.for_keeping()
    writers[MODEL] = partial(save_model, model)
    if is_new_search := bool(rows.resamples.rerun):
        writers[ROWS] = partial(save_rows, result, given)

    with changing(folder):
        # Waiting its turn would not do: clusters' numbers may mean something else by now.
        if _state(folder) != state:
            cause = f"another command changed {folder} meanwhile, so this one wrote nothing"
            raise InputError(cause, "look at the results, and run it again")
        kept = {}
        if is_new_search and (copy := _place_for_old_model(folder, model, anew)):
            writers[copy.name] = partial(shutil.copyfile, folder / MODEL)
            kept[MODEL] = copy
        kept |= replace_files(folder, writers, editable=texts)
    news = [*news, *(f"Any work of yours on {name} is kept in {to}." for name, to in kept.items())]
    notes = model.require_search("notes").notes + joining_notes(given.keys)
    return summary(replace(result, model=model.with_notes(notes)), given, folder, news)


def _tables(result: Result, given: Given) -> dict[str, pd.DataFrame]:
    keys, current, labels = given.keys, result.current, result.labels(result.current)
    clusters = keys.assign(
        cluster=labels,
        name=named(labels, result.names(current)),
        confidence=result.confidence(current),
    )
    others = map(result.model.as_found, range(1, len(result.model.clusterings)))
    return {
        "clusters.csv": clusters,
        "profile.csv": profile_table(result, given),
        "levels.csv": keys.assign(
            **{f"level_{n}": result.labels(level) for n, level in enumerate(result.levels)}
        ),
        "alternatives.csv": keys.assign(
            **{f"alternative_{other.which}": result.labels(other) for other in others}
        ),
        "to_label.csv": to_label(result, given, clusters),
    }


def _state(folder: Path) -> str | None:
    return file_digest(folder / MODEL) if (folder / MODEL).is_file() else None


def _place_for_old_model(folder: Path, new: Model, anew: bool) -> Path | None:
    """If a new search would lose its user's names, merges or splits."""
    if not (path := folder / MODEL).is_file():
        return None
    try:
        old = read_model(path)
    except InputError:  # A later release may have written it.
        return numbered(path)
    is_regrouped = not old.current.is_like(old.as_found(0))
    if anew:
        return numbered(path) if old.revised or old.given_names or is_regrouped else None
    loses_names = not set(old.given_names) <= set(new.given_names)
    return numbered(path.with_stem("before-labels")) if loses_names or is_regrouped else None
