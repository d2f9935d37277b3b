"""How `cluster` and `assign` read a file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from clustune.data.columns.labels import with_few_labels
from clustune.data.columns.roles import table_with_roles
from clustune.data.columns.table import Table
from clustune.data.options import Options
from clustune.data.reading import read_sheet
from clustune.data.sheet import Sheet


def options_of(given: dict[str, Any]) -> Options:
    options = Options.of({"totals": "drop"} | given | {"ids": "certain"})
    header = options.header in (True, "true") if "header" in given else None
    return replace(options, header=header, layer=None if options.layer == "X" else options.layer)


def read_table(path: Path, options: Options) -> tuple[Sheet, Table, Options]:
    """The options come back with what the file has settled, such as its marks for no label."""
    sheet, options = with_few_labels(*read_sheet(path, options))
    return sheet, table_with_roles(sheet, options), options
