"""`one_call.py STUDY DATASET FILE`: the ARI of `clustune cluster`, which is told nothing.

It gets what a user would bring: the table with its categories, or the embeddings, not preprocessed.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from shared import matrix, raw_data, study_named

from clustune.clustering.fitting import find_clustering
from clustune.clustering.request import Request
from clustune.data.columns.table import to_table
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.errors import STUDY
from clustune.picking.picker import load_picker
from clustune.scoring.scorer import BestMatch
from clustune.storage.arrays import load_dataset
from clustune.storage.tables import write_table

# `make picker` learns it without the families of the reproduction's datasets.
_PICKER = Path(__file__).with_name("picker") / "unseen.json"


def main(study: str, dataset: str, output: Path) -> None:
    X = raw_data(dataset, study)[0]
    score = BestMatch(study_named(study).tuned_metric, load_dataset(matrix(dataset, study)))
    start, sheet = time.perf_counter(), as_sheet(X)[0]
    table = to_table(sheet, Options(ids="certain"))
    result = find_clustering(table, sheet, Request(), STUDY, picker=load_picker(_PICKER)).result
    labels = result.labels(result.current)
    row = {
        "dataset": dataset,
        "score": score(labels),
        "n_clusters": len(set(labels)),
        "seconds": time.perf_counter() - start,
    }
    write_table(output, pd.DataFrame([row]))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
