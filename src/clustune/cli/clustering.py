"""`clustune cluster` and `clustune assign`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from clustune.api.progress import progress_bar
from clustune.cli.names import clustering_folder
from clustune.clustering.fitting import find_clustering
from clustune.clustering.model import Model, are_positions
from clustune.clustering.report.files import as_csv, row_keys, write_results
from clustune.clustering.report.overview import overview
from clustune.clustering.report.page import summary
from clustune.clustering.request import Request, as_range
from clustune.data.columns.labels import with_few_labels
from clustune.data.columns.table import to_table
from clustune.data.options import Options, folded
from clustune.data.reading import WITH_LAYERS, format_of, read_sheet
from clustune.errors import Caller, InputError, blame, worded
from clustune.storage.places import MODEL

_KEPT_OPTIONS = ("header", "layer", "transpose", "totals")  # for later files
_WITH_ARRAYS = (*WITH_LAYERS, ".npz")  # There, `features` may name arrays.


def cluster(
    path: Path, given: dict[str, Any], name: str | None, request: Request, caller: Caller
) -> None:
    folder = clustering_folder(path, name)
    request = replace(request, encoder=given.get("encoder"))
    with blame(path.name):
        sheet, options = with_few_labels(*read_sheet(path, _options(given)))
        table = to_table(sheet, options)
        print(f"Clustering {len(table):,} rows of {path.name}", file=sys.stderr)
        with progress_bar(sys.stderr.isatty()) as progress:
            fit = find_clustering(table, request, progress)
    kept = (*_KEPT_OPTIONS, "features") if format_of(path) in _WITH_ARRAYS else _KEPT_OPTIONS
    fit.model.reading.update({key: given[key] for key in kept if key in given})
    keys = row_keys(sheet, table.id_column)
    found = overview(fit, table, keys.iloc[:, -1], worded(fit.notes, caller))
    write_results(folder, fit, found, keys, path.name)
    print(summary(found, folder))


def assign(folder: Path, path: Path, given: dict[str, Any], which: int, threads: int) -> None:
    if not (stored := folder if folder.name == MODEL else folder / MODEL).is_file():
        raise InputError(f"there is no {stored}", "give a folder that `clustune cluster` wrote")
    model = Model.load(stored)
    model.check_alternative(which)
    with blame(path.name):
        sheet = read_sheet(path, _options(_recalled(model, path) | given))[0]
        unnamed = model.inputs and are_positions(sheet.names)
        columns = model.by_position(sheet) if unnamed else sheet
        labels = model.predict(columns, which, threads, given.get("decimal"))
    ids = (name for name in sheet.cells if folded(name) == folded(model.id_column or ""))
    placed = row_keys(sheet, next(ids, None)).assign(cluster=labels)
    sys.stdout.buffer.write(as_csv(placed).encode())


def cluster_range(text: str | None) -> tuple[int, int] | None:
    parts = [] if text is None else text.split("-")
    if len(parts) > 2 or not all(part.strip().isdecimal() for part in parts):
        raise InputError(f"--clusters takes a number or a range, such as 5 or 3-8, not {text!r}")
    return as_range((int(parts[0]), int(parts[-1]))) if parts else None


def _options(given: dict[str, Any]) -> Options:
    options = Options.of(given | {"ids": "certain"})
    header = options.header in (True, "true") if "header" in given else None
    return replace(options, header=header, layer=None if options.layer == "X" else options.layer)


def _recalled(model: Model, path: Path) -> dict[str, Any]:
    """The options of the first file that can apply to this one."""
    options, form = dict(model.reading), format_of(path)
    if form not in WITH_LAYERS:
        options.pop("layer", None)
    names_arrays = form == ".npz" or (form in _WITH_ARRAYS and "features" in options)
    if not names_arrays:
        # The names show the reader where the header is, and which antibodies to keep.
        options["features"] = [] if are_positions(model.inputs) else model.coding.needed
    return options
