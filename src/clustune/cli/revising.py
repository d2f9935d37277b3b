"""`clustune revise`."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from clustune.api.progress import progress_bar
from clustune.clustering import revising
from clustune.clustering.given import Given
from clustune.clustering.keeping import load_folder
from clustune.clustering.report.files import TO_LABEL, state_of, write_results
from clustune.clustering.report.labelling import read_labels
from clustune.clustering.result import Result
from clustune.clustering.storing import model_file
from clustune.errors import Caller, InputError, blame
from clustune.storage.places import MODEL, ROWS

_CHANGES = ("use", "level", "merge", "split", "rename")


def revise(arguments: argparse.Namespace, threads: int, caller: Caller) -> None:
    asked = [f"--{key}" for key in _CHANGES if getattr(arguments, key) not in (None, [])]
    if arguments.labels and asked:
        raise InputError(f"--labels makes new clusters, so {asked[0]} must wait for another call")
    if not (arguments.labels or asked):
        raise InputError(f"say what to change, with --{', --'.join(_CHANGES)} or --labels")
    merges = [_numbers("--merge", text) for text in arguments.merge]
    splits = [number for text in arguments.split for number in _numbers("--split", text)]
    names = dict(map(_naming, arguments.rename))
    folder = _folder(arguments.results)
    state = state_of(folder)
    result, given = load_folder(folder, threads)
    if arguments.state not in (None, revising.fingerprint(result)):
        raise InputError(
            f"{folder} has changed since this command was made, so it would change other clusters",
            "reload report.html, which shows what is there now",
        )
    news: list[str] = []
    if arguments.labels:
        result, given, news = _with_labels(folder, result, given, arguments.labels, caller)
    if arguments.use is not None:
        result = revising.with_alternative(result, arguments.use)
    if arguments.level is not None:
        result = revising.with_level(result, arguments.level)
    result = revising.revised(result, merges, splits, names)
    result = replace(result, model=replace(result.model, revised=True))
    print(write_results(folder, state, result, given, news, anew=False))


def _folder(path: Path) -> Path:
    if (model := model_file(path)).name != MODEL:
        raise InputError(
            f"{path} cannot be revised, as only a folder's {MODEL} has its rows beside it",
            f"give the folder to revise its {MODEL}",
            "cluster again with --like and an earlier model, to get its numbers and names back",
        )
    return model.parent


def _with_labels(
    folder: Path, result: Result, given: Given, path: Path, caller: Caller
) -> tuple[Result, Given, list[str]]:
    """Search again, with these labels and any earlier ones."""
    from clustune.clustering.fitting import find_clustering  # No other change needs its imports.

    rows, old = result.require_rows("a new search"), result.model
    with blame(path.name):
        classes, news = read_labels(path, result, given, (folder / ROWS).stat().st_mtime)
    columns = [replace(column, declared=True) for column in rows.table.columns]
    table = replace(rows.table, columns=columns, classes=classes, inputs=old.inputs)
    request = replace(old.request, threads=rows.threads)
    with progress_bar(sys.stderr.isatty()) as progress:
        fit = find_clustering(table, rows.written, request, caller, progress)
    found = revising.in_place_of(fit.result, result)
    return found, replace(given, asked=fit.rows_to_label(TO_LABEL)), news


def _numbers(option: str, text: str) -> list[int]:
    if not all(part.strip().isdecimal() for part in text.split(",")):
        raise InputError(f"{option} takes clusters' numbers, such as 3,5, not {text!r}")
    return [int(part) for part in text.split(",")]


def _naming(text: str) -> tuple[int, str]:
    number, equals, name = text.partition("=")
    if not (equals and number.strip().isdecimal()):
        raise InputError(f'--rename takes a number and a name, such as "1=Students", not {text!r}')
    return int(number), name
