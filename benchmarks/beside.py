"""This installation beside that of another release, taking turns on one core.

Both run this file, with a job's name and its arguments.
"""

import json
import os
import resource
import subprocess
import sys
import time
from operator import eq
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from inputs import ALGORITHMS, load, settings
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from timing import DATA, TRIALS, timed, warm_up

from clustune import TunedClustering, prepare
from clustune.core.digests import array_digest

_REPEATS = 2  # of a command; the quickest counts, so no first call does
_CALLS = 200
_COMMANDS = {
    "`cluster`, 5,000 mixed rows, file to report": "cluster mixed.csv",
    "`revise --rename` on that": "revise results/mixed --rename 0=First",
    "`assign` on those rows": "assign results/mixed mixed.csv",
    "`cluster`, 30 rows by 20,000 columns": "cluster wide.csv",
    "`cluster`, 100,000 rows by 20": "cluster long.csv",
}


def beside_study(other):
    rows = {}
    for algorithm in ALGORITHMS:
        runs = [
            [_job(python, "sweep", name, algorithm) for python in _pythons(other)] for name in DATA
        ]
        theirs, ours = (sum(run[side]["seconds"] for run in runs) for side in (0, 1))
        same = sum(sum(map(eq, old["labels"], new["labels"])) for old, new in runs)
        rows[algorithm] = {"Before, s": theirs, "Now, s": ours, "Identical trials": same}
    found = pd.DataFrame.from_dict(rows, orient="index")
    found = pd.concat([found, found.agg(["sum"]).set_axis(["all"])])
    return {"beside study": _with_gain(found, "s")}


def beside_commands(other):
    rows = {title: {} for title in _COMMANDS}
    with TemporaryDirectory() as old, TemporaryDirectory() as new:
        sides = list(zip(("Before, s", "Now, s"), _pythons(other), (old, new), strict=True))
        for _, _, folder in sides:
            _write_inputs(Path(folder))
        for title, command in _COMMANDS.items():
            for heading, python, folder in sides:
                words = [python.with_name("clustune"), *command.split(), "--cores", "1"]
                rows[title][heading] = min(_cpu_seconds(words, folder) for _ in range(_REPEATS))
    theirs, ours = (_job(python, "one_row") for python in _pythons(other))
    calls = pd.DataFrame({"Before, ms": theirs, "Now, ms": ours})
    return {
        "beside commands": _with_gain(pd.DataFrame.from_dict(rows, orient="index"), "s"),
        "beside one row": calls,
    }


def _pythons(other):
    return Path(other, "bin/python").absolute(), Path(sys.executable)


def _with_gain(found, unit):
    gain = found[f"Before, {unit}"] / found[f"Now, {unit}"]
    return found.assign(**{"Speed-up": gain.map("{:.2f}x".format)})


def _job(python, *words):
    return json.loads(subprocess.check_output([python, __file__, *words]))


def _cpu_seconds(command, folder):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return spent() - before


def _write_inputs(folder):
    real = Path(os.environ["CLUSTUNE_SHARED"], "data/real")
    mixed = pd.read_csv(real / "hypothyroid.csv.gz").drop(columns="label")
    mixed = mixed.sample(5000, replace=True, random_state=0)
    numbers = mixed.select_dtypes("number").columns
    mixed[numbers] *= np.random.default_rng(0).normal(1, 0.02, (len(mixed), len(numbers)))
    mixed.round(2).to_csv(folder / "mixed.csv", index=False)
    for name, shape in {"wide": (30, 20_000), "long": (100_000, 20)}.items():
        X = make_blobs(*shape, centers=5, cluster_std=4, random_state=0)[0]
        pd.DataFrame(X.round(3)).add_prefix("x").to_csv(folder / f"{name}.csv", index=False)


def sweep(name, algorithm):
    data = load(name)
    trials = settings(algorithm, data, TRIALS)
    warm_up(algorithm, data.X, trials)
    labels, seconds = timed(prepare(algorithm, data.X).cluster, trials)
    digests = [array_digest(pd.factorize(one)[0]) for one in labels]
    return {"seconds": seconds.sum(), "labels": digests}


def one_row():
    table = pd.DataFrame(make_blobs(2000, 217, centers=10, random_state=0)[0]).add_prefix("x")
    models = {
        "`predict` on one row of 217 columns": TunedClustering(n_jobs=1),
        "For comparison, a scikit-learn pipeline": make_pipeline(
            SimpleImputer(), StandardScaler(), KMeans(10, random_state=0)
        ),
    }
    found = {}
    for title, model in models.items():
        model.fit(table).predict(row := table.head(1))
        start = time.process_time()
        for _ in range(_CALLS):
            model.predict(row)
        found[title] = 1000 * (time.process_time() - start) / _CALLS
    return found


if __name__ == "__main__":
    print(json.dumps({"sweep": sweep, "one_row": one_row}[sys.argv[1]](*sys.argv[2:])))
