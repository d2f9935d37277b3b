"""`clustune cluster`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from clustune.api.progress import progress_bar
from clustune.cli.assigning import WITH_ARRAYS, items_for, read_for
from clustune.cli.names import clustering_folder
from clustune.cli.reading import options_of
from clustune.clustering import assigning, revising
from clustune.clustering.fitting import find_clustering
from clustune.clustering.given import Given
from clustune.clustering.report.files import TO_LABEL, state_of, write_results
from clustune.clustering.request import Request, as_range
from clustune.clustering.result import Result
from clustune.clustering.storing import load_model
from clustune.data.logs.reading import read_rows
from clustune.data.reading import format_of, read_sheet
from clustune.errors import Caller, InputError, blame

_ITEMS = "items.csv"
_KEPT_OPTIONS = ("header", "layer", "transpose", "totals", "weights", "per")  # for later files


def cluster(
    path: Path,
    chosen: dict[str, Any],
    name: str | None,
    like: Path | None,
    request: Request,
    caller: Caller,
) -> None:
    folder = clustering_folder(path, name)
    state = state_of(folder)
    request = replace(request, encoder=chosen.get("encoder"))
    earlier = Result(load_model(like), None) if like else None
    with blame(path.name):
        sheet, options = read_sheet(path, options_of(chosen))
        read = read_rows(sheet, options)
        given = Given.of(path.name, read.sheet, read.table, read.options)
    table = replace(read.table, notes=[*read.table.notes, *given.notes])
    if earlier:
        with blame(f"{path.name} is not like the file of {like}"):
            lines = read.summary and earlier.model.summary
            items = items_for(earlier.model, sheet, chosen)[0] if lines else read.sheet
            rows = read_for(earlier.model, items, {} if read.summary else chosen)
            placed = assigning.place_familiar(earlier.model, rows, request.threads)
    what = "items" if read.summary else "rows"
    print(f"Clustering {len(table):,} {what} of {path.name}", file=sys.stderr)
    with blame(path.name), progress_bar(sys.stderr.isatty()) as progress:
        fit = find_clustering(table, given.written(table), request, caller, progress)
    kept = (*_KEPT_OPTIONS, "features") if format_of(path) in WITH_ARRAYS else _KEPT_OPTIONS
    fit.result.model.reading.update({key: chosen[key] for key in kept if key in chosen})
    result = replace(fit.result, model=replace(fit.result.model, summary=read.summary))
    result, news = revising.like(result, earlier, placed) if earlier else (result, [])
    given = replace(given, asked=fit.rows_to_label(TO_LABEL))
    more = {_ITEMS: read.sheet.cells} if read.summary else {}
    news += [f"The table of items is {folder / _ITEMS}."] if more else []
    print(write_results(folder, state, result, given, news, anew=True, more=more))


def cluster_range(text: str | None) -> tuple[int, int] | None:
    parts = [] if text is None else text.split("-")
    if len(parts) > 2 or not all(part.strip().isdecimal() for part in parts):
        raise InputError(f"--clusters takes a number or a range, such as 5 or 3-8, not {text!r}")
    return as_range((int(parts[0]), int(parts[-1]))) if parts else None
