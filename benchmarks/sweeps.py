"""Time 250 random trials under the fast engine, and a sample of them under the library."""

import numpy as np
import pandas as pd
from floors import FLOORS
from inputs import ALGORITHMS, load, settings
from library_loop import sample_library
from timing import DATA, TRIALS, timed, warm_up

from clustune import prepare
from clustune.scoring.external import similarity


def speed_up(library, margin, fast):
    return "{:,.0f}x ({:,.0f} to {:,.0f})".format(*(library + margin * np.array([0, -1, 1])) / fast)


def sweep(name, data, algorithm):
    trials = settings(algorithm, data, TRIALS)
    sample = sample_library(name, data.X, algorithm, trials)
    warm_up(algorithm, data.X, trials)
    ours, fast = timed(prepare(algorithm, data.X).cluster, trials)
    pairs = [(ours[trial], theirs) for trial, theirs in sample.labels.items()]
    gap = np.mean([abs(similarity(data.y, a) - similarity(data.y, b)) for a, b in pairs])
    return {
        "Fast, s": fast.sum(),
        "Library, s": sample.total,
        "margin": sample.margin,
        "Sampled": len(pairs),
        "Speed-up": speed_up(sample.total, sample.margin, fast.sum()),
        "Identical": sum(similarity(a, b) == 1 for a, b in pairs),
        "Mean ARI gap": f"{gap:.4f}",
    }


def sweeps():
    rows, floors = {}, {}
    for name, data in ((name, load(name)) for name in DATA):
        for algorithm in ALGORITHMS:
            row = rows[name, algorithm] = sweep(name, data, algorithm)
            print(name, algorithm, row, flush=True)
            if algorithm in FLOORS:
                work, least = FLOORS[algorithm](data.X, settings(algorithm, data, TRIALS))
                ratio = f"{row['Fast, s'] / least:.1f}"
                floors[name, algorithm] = {"Work": work, "Least, s": least, "Ours over that": ratio}
    found = pd.DataFrame.from_dict(rows, orient="index")
    return {
        "study": by_method(found),
        "sweeps": titled(found.drop(columns="margin")),
        "floors": titled(pd.DataFrame.from_dict(floors, orient="index")),
    }


def titled(rows):
    return rows.set_axis([f"{data}, `{algorithm}`" for data, algorithm in rows.index])


def by_method(found):
    """The rows are sampled apart, so their margins add as squares."""
    parts = found[["Fast, s", "Library, s"]].assign(squares=found.margin**2)
    totals = parts.groupby(level=1, sort=False).sum()
    totals.loc["all"] = totals.sum()
    fast, library, margins = totals["Fast, s"], totals["Library, s"], totals.pop("squares") ** 0.5
    totals["Share of our time"] = (fast / fast["all"]).map("{:.0%}".format)
    totals["Speed-up"] = list(map(speed_up, library, margins, fast))
    return totals
