"""List the trials that old_mbkm.py repeats: the first of each dataset, since that library is slow."""

import json
import sys
from pathlib import Path

from shared import results, searches

from clustune.storage import read_about, write_json

_TRIALS, _ROWS = 50, 3200


def main(output: Path) -> None:
    trials = results("trials", "reproduction-authors").query("method == 'mbkm-gold'")
    plan = {}
    for dataset, rows in trials.groupby("dataset"):
        matrix = searches(Path("reproduction/authors.yaml"))[dataset, "mbkm-gold"].inputs["data"]
        if read_about(Path(matrix))["rows"] <= _ROWS:
            plan[dataset] = {
                "matrix": matrix,
                "settings": [*map(json.loads, rows.params[:_TRIALS])],
            }
    write_json(output, plan)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
