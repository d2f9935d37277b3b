"""`same_tables.py OURS PUBLISHED...`: fail unless a run's tables equal the published ones.

Each table is compared with that of the first published folder that has one.
"""

import sys
from pathlib import Path

import pandas as pd

from clustune.storage.tables import read_table

# All that hold a dataset's results and no times. Today's methods publish only some of them.
_TABLES = ["trials", "curves", "importance", "selection", "tuning"]


def differences(ours: pd.DataFrame, published: pd.DataFrame) -> int:
    """The rows that differ or are absent, on the datasets that `ours` has."""
    theirs = published[published.dataset.isin(ours.dataset)]
    ours, theirs = (table.drop(columns="seconds", errors="ignore") for table in (ours, theirs))
    shared = len(ours.drop_duplicates().merge(theirs.drop_duplicates()))
    return max(len(ours), len(theirs)) - shared


def main(ours: Path, *published: Path) -> int:
    paths: dict[str, Path] = {}
    for folder in published:
        own = {name: path for name in _TABLES if (path := folder / f"{name}.parquet").exists()}
        if not own:
            sys.exit(f"{folder} holds no table to compare with")
        paths = own | paths
    faults = 0
    for name, path in paths.items():
        table = read_table(ours / path.name)
        found = differences(table, read_table(path))
        print(f"{name}: {found:,} of {len(table):,} rows differ")
        faults += bool(found)
    return faults


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
