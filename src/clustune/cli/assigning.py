"""`clustune assign`, which imports no more than it takes to place rows."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from clustune.cli.reading import options_of
from clustune.clustering import assigning, revising
from clustune.clustering.given import row_keys
from clustune.clustering.model import Model, are_positions
from clustune.clustering.result import Result
from clustune.clustering.storing import load_model
from clustune.data.columns.roles import read_weights
from clustune.data.columns.table import Table
from clustune.data.options import folded
from clustune.data.reading import WITH_LAYERS, format_of, read_sheet
from clustune.data.sheet import Sheet
from clustune.errors import blame
from clustune.report.escape import as_csv, joining_notes

WITH_ARRAYS = (*WITH_LAYERS, ".npz")  # There, `features` may name arrays.


def assign(
    folder: Path, path: Path, chosen: dict[str, Any], which: int | None, threads: int
) -> None:
    result = Result(load_model(folder), None)
    result = result if which is None else revising.with_alternative(result, which)
    model = result.model
    with blame(path.name):
        sheet = read_sheet(path, options_of(_recalled(model, path) | chosen))[0]
        sheet, warnings = items_for(model, sheet, chosen)
        chosen = {} if model.summary else chosen  # They were the log's.
        table = read_for(model, sheet, chosen)
        if folded(weights := model.reading.get("weights", "")) in map(folded, sheet.cells):
            how = options_of(chosen | {"weights": weights})
            table = replace(table, weights=read_weights(sheet, how) if weights else None)
        found = assigning.assign(model, result.names(result.current), table, threads)
    found = replace(found, warnings=[*warnings, *found.warnings])
    headings = {folded(name): name for name in (*sheet.names, *sheet.cells)}
    ids = [headings[folded(name)] for name in model.id_columns if folded(name) in headings]
    keys = row_keys(sheet, ids)
    sys.stdout.buffer.write(as_csv(keys.join(found.table)).encode())
    notes = [f"Note: {note}" for note in joining_notes(keys)]
    print(*_verdicts(found, model), *notes, sep="\n", file=sys.stderr)


def items_for(model: Model, sheet: Sheet, chosen: dict[str, Any]) -> tuple[Sheet, list[str]]:
    """A log's items, with warnings; or the sheet as it is."""
    return model.summary.apply(sheet, options_of(chosen)) if model.summary else (sheet, [])


def read_for(model: Model, sheet: Sheet, chosen: dict[str, Any]) -> Table:
    unnamed = model.inputs and are_positions(sheet.names) and not chosen.get("label")
    return model.coding.read(model.by_position(sheet) if unnamed else sheet, options_of(chosen))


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


def _recalled(model: Model, path: Path) -> dict[str, Any]:
    """The options of the first file that can apply to this one."""
    options, form = dict(model.reading), format_of(path)
    if form not in WITH_LAYERS:
        options.pop("layer", None)
    names_arrays = form == ".npz" or (form in WITH_ARRAYS and "features" in options)
    if not names_arrays:
        # The names show the reader where the header is, and which antibodies to keep.
        needed = (model.summary or model.coding).needed
        options["features"] = [] if are_positions(model.inputs) else needed
    return options
