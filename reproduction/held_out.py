"""Run on each dataset a method's portfolio that was learnt without its family."""

import sys
from pathlib import Path

from shared import family, results, sweep

from clustune.listed import run_listed
from clustune.storage import read_json
from clustune.tables import table, write_table


def main(method: str, folds: Path, output: Path) -> None:
    lists = read_json(folds)
    rows = (
        row
        for dataset in results("trials").dataset.unique()
        for row in run_listed(sweep(dataset, method), lists[family(dataset)][method])
    )
    write_table(output, table("trials", rows))


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
