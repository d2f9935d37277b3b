"""The files in the results of `clustune cluster`."""

from pathlib import Path

import numpy as np
import pandas as pd

from clustune.clustering.fitting import Fit
from clustune.clustering.report.overview import Overview
from clustune.clustering.report.page import render
from clustune.data.notation import as_text
from clustune.data.sheet import Sheet
from clustune.report.escape import spreadsheet
from clustune.storage.files import write_text
from clustune.storage.places import MODEL

_TO_LABEL = 20


def write_results(folder: Path, fit: Fit, found: Overview, keys: pd.DataFrame, name: str) -> None:
    pick, *others = fit.clusterings
    alternatives = {f"alternative_{n}": other.labels for n, other in enumerate(others, 1)}
    clusters = keys.assign(cluster=pick.labels)
    files = {
        "report.html": render(found, name, folder),
        "clusters.csv": as_csv(clusters),
        "alternatives.csv": as_csv(keys.assign(**alternatives)),
        "to_label.csv": as_csv(clusters.iloc[fit.rows_to_label(_TO_LABEL)]),
    }
    fit.model.save(folder / MODEL)
    for file, text in files.items():
        write_text(folder / file, text)


def row_keys(sheet: Sheet, id_column: str | None) -> pd.DataFrame:
    keys = pd.DataFrame({"row": sheet.places})
    if id_column:
        ids = as_text(sheet.cells[id_column]).to_numpy(object)
        keys[f"{id_column} (id)" if id_column in ("row", "cluster") else id_column] = ids
    return keys


def as_csv(table: pd.DataFrame) -> str:
    """Ids stay as they were, unless a spreadsheet would run them."""
    table = table.rename(columns=spreadsheet)
    for name in table.select_dtypes(exclude="number"):
        numbers = pd.to_numeric(table[name], errors="coerce").notna()
        table[name] = np.where(numbers, table[name], table[name].map(spreadsheet))
    return table.to_csv(index=False, lineterminator="\n")
