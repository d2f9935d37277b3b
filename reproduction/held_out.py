"""Run on each dataset the portfolios that were learnt without its family."""

import sys
from pathlib import Path

from shared import family, searches, sweep

from clustune.listed import run_listed
from clustune.storage import read_json
from clustune.tables import table, write_table


def main(folds: Path, output: Path) -> None:
    lists = read_json(folds)
    rows = (
        row
        for dataset, method in searches()
        for row in run_listed(sweep(dataset, method), lists[family(dataset)][method])
    )
    write_table(output, table("trials", rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
