"""`clustune cluster` and `clustune assign`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from clustune.api.progress import progress_bar
from clustune.cli.names import clustering_folder
from clustune.clustering import assigning, revising
from clustune.clustering.fitting import find_clustering
from clustune.clustering.given import Given, row_keys
from clustune.clustering.model import Model, are_positions
from clustune.clustering.report.files import TO_LABEL, as_csv, write_results
from clustune.clustering.request import Request, as_range
from clustune.clustering.result import Result
from clustune.clustering.storing import load_model
from clustune.data.columns.labels import with_few_labels
from clustune.data.columns.table import Table, to_table
from clustune.data.options import Options, folded
from clustune.data.reading import WITH_LAYERS, format_of, read_sheet
from clustune.data.sheet import Sheet
from clustune.errors import Caller, InputError, blame

_KEPT_OPTIONS = ("header", "layer", "transpose", "totals")  # for later files
_WITH_ARRAYS = (*WITH_LAYERS, ".npz")  # There, `features` may name arrays.


def cluster(
    path: Path,
    chosen: dict[str, Any],
    name: str | None,
    like: Path | None,
    request: Request,
    caller: Caller,
) -> None:
    folder = clustering_folder(path, name)
    request = replace(request, encoder=chosen.get("encoder"))
    earlier = Result(load_model(like), None) if like else None
    with blame(path.name):
        sheet, options = with_few_labels(*read_sheet(path, _options(chosen)))
        table = to_table(sheet, options)
        given = Given.of(path.name, sheet, table, options)
    if earlier:
        with blame(f"{path.name} is not like the file of {like}"):
            rows = _read_for(earlier.model, sheet, chosen)
            placed = assigning.place_familiar(earlier.model, rows, request.threads)
    print(f"Clustering {len(table):,} rows of {path.name}", file=sys.stderr)
    with blame(path.name), progress_bar(sys.stderr.isatty()) as progress:
        fit = find_clustering(table, given.written(table), request, caller, progress)
    kept = (*_KEPT_OPTIONS, "features") if format_of(path) in _WITH_ARRAYS else _KEPT_OPTIONS
    fit.result.model.reading.update({key: chosen[key] for key in kept if key in chosen})
    result, news = revising.like(fit.result, earlier, placed) if earlier else (fit.result, [])
    given = replace(given, asked=fit.rows_to_label(TO_LABEL))
    print(write_results(folder, result, given, news, anew=True))


def assign(
    folder: Path, path: Path, chosen: dict[str, Any], which: int | None, threads: int
) -> None:
    result = Result(load_model(folder), None)
    result = result if which is None else revising.with_alternative(result, which)
    model = result.model
    with blame(path.name):
        sheet = read_sheet(path, _options(_recalled(model, path) | chosen))[0]
        table = _read_for(model, sheet, chosen)
        found = assigning.assign(model, result.names(result.current), table, threads)
    ids = (name for name in sheet.cells if folded(name) == folded(model.id_column or ""))
    placed = row_keys(sheet, next(ids, None)).join(found.table)
    sys.stdout.buffer.write(as_csv(placed).encode())
    print(*_verdicts(found, model), sep="\n", file=sys.stderr)


def _read_for(model: Model, sheet: Sheet, chosen: dict[str, Any]) -> Table:
    unnamed = model.inputs and are_positions(sheet.names) and not chosen.get("label")
    return model.coding.read(model.by_position(sheet) if unnamed else sheet, chosen.get("decimal"))


def _verdicts(found: assigning.Assignment, model: Model) -> list[str]:
    novel, rows = int(np.sum(found.table["novel"])), len(found.table)
    lines = [f"Placed {rows:,} row(s). {novel:,} are like nothing that was fitted; 2% is usual."]
    lines += [f"Warning: {said}" for said in found.warnings]
    lines += [f"Shift: {said}" for said in found.shifts]
    if not model.search:
        lines.append("This model is of clustune 0.1.0: names and checks of columns need a new fit.")
    elif not found.shifts:
        lines.append("No cluster's share and no column has clearly shifted.")
    return lines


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
