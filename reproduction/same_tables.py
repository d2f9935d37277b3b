"""`same_tables.py OURS PUBLISHED`: fail unless a run's tables equal the published ones."""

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


def main(ours: Path, published: Path) -> int:
    names = [name for name in _TABLES if (published / f"{name}.parquet").exists()]
    if not names:
        sys.exit(f"{published} holds no table to compare with")
    faults = 0
    for name in names:
        table, theirs = (read_table(folder / f"{name}.parquet") for folder in (ours, published))
        found = differences(table, theirs)
        print(f"{name}: {found:,} of {len(table):,} rows differ")
        faults += bool(found)
    return faults


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
