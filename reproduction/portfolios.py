"""How the portfolios did on the datasets that they were not learnt from."""

import sys
from pathlib import Path

import markdown
import pandas as pd
from curves import eom, p_value, tries_to_reach, worded
from shared import STUDY_OF, T, by_family

from clustune.storage.tables import read_table


def table(study: str, trials: pd.DataFrame) -> pd.DataFrame:
    methods = [method for method in STUDY_OF if STUDY_OF[method] == study]

    def best(first: int, last: int) -> pd.DataFrame:
        """Place 0 holds the defaults."""
        rows = trials[trials.place.between(first, last)]
        return rows.pivot_table("score", "dataset", "method", "max")[methods]

    random = {t: eom("random", t, study=study)[methods] for t in range(1, T + 1)}
    columns = {"Defaults": best(0, 0), "List, 5": best(1, 5), "Random, 5": random[5]}
    means = pd.DataFrame({name: by_family(scores).mean() for name, scores in columns.items()})
    curves = pd.DataFrame({t: by_family(scores).mean() for t, scores in random.items()})
    worth = tries_to_reach(curves, means["List, 5"])
    p = (best(1, 5) - random[5]).apply(p_value)
    return means.assign(**{"5 are worth": worth, "p": p.map(worded)})


def main(page: Path, *held_out: Path) -> None:
    trials = pd.concat(map(read_table, held_out))
    studies = trials.method.map(STUDY_OF).unique()
    tables = {study: markdown.table(table(study, trials)) for study in studies}
    markdown.fill(page, tables)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
