"""A study's answer on a dataset without labels: the clusters that `clustune cluster` finds."""

from dataclasses import replace

import numpy as np

from clustune.clustering.fitting import find_clustering
from clustune.clustering.report.wording import firmness
from clustune.clustering.request import Request
from clustune.core.findings import Picked
from clustune.data.columns.table import to_table
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.errors import STUDY


def pick_clusters(sheet: Sheet, options: Options, rows: np.ndarray, request: Request) -> Picked:
    """Of the sheet's `rows` that the study kept, which count from 1.

    It starts from the sheet, since the picker chooses its own encoding and scaling.
    """
    sheet = sheet.keep(np.isin(sheet.places, rows))
    table = to_table(sheet, replace(options, ids="certain"))
    result = find_clustering(table, sheet, request, STUDY).result
    return Picked(
        rows=table.places.tolist(),
        labels=result.labels(result.current).tolist(),
        firmness=[*map(firmness, result.stabilities(result.current).values())],
        has_structure=bool(result.model.require_search("a verdict").has_structure),
    )
