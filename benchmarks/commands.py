"""Whole commands by the clock: first calls, and one large dataset on one core and on two."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml
from inputs import FILES
from sklearn.datasets import load_wine, make_blobs

ROOT = Path(__file__).parents[1]
CLUSTUNE = Path(sys.executable).with_name("clustune")
_COMMANDS = {
    "`clustune cluster`, 1,000 rows by 20, to the report": "clustune cluster rows.csv",
    "`clustune assign`, 1,000 rows": "clustune assign results/rows rows.csv",
    "`clustune --help`": "clustune --help",
    "`clustune evaluate` on wine": "clustune evaluate wines.csv --label target",
    "For comparison, importing scikit-learn and pandas": "python -c 'import sklearn, pandas'",
}


def seconds(folder, *command, **environment):
    start = time.perf_counter()
    subprocess.run(
        command, cwd=folder, env=os.environ | environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def first_calls():
    """In a new environment from `pip install`, each command with a new home and a new folder."""
    with TemporaryDirectory() as place:
        programs = Path(place, "env/bin")
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        install = [programs / "pip", "install", "-q", "-c", ROOT / "constraints.txt"]
        subprocess.run([*install, f"git+{ROOT.as_uri()}"], check=True)
        rows = {title: _twice(programs, command) for title, command in _COMMANDS.items()}
    return {"first calls": pd.DataFrame.from_dict(rows, orient="index")}


def _twice(programs, command):
    taken = {}
    with TemporaryDirectory() as home:
        for call in ("First call, s", "Second, s"):
            with TemporaryDirectory() as folder:
                _write_inputs(Path(folder), with_model="assign" in command)
                program, *arguments = shlex.split(command)
                empty = {"HOME": home, "XDG_CACHE_HOME": home}
                empty |= {
                    f"{pool}_NUM_THREADS": "2" for pool in ("OMP", "OPENBLAS")
                }  # as by default
                taken[call] = seconds(folder, programs / program, *arguments, **empty)
    return taken


def _write_inputs(folder, with_model):
    load_wine(as_frame=True).frame.to_csv(folder / "wines.csv")
    rows = make_blobs(1000, 20, centers=5, cluster_std=4, random_state=0)[0]
    pd.DataFrame(rows).add_prefix("x").to_csv(folder / "rows.csv", index=False)
    if with_model:
        seconds(folder, CLUSTUNE, "cluster", "rows.csv")


def cores():
    file, label = FILES["letter"]
    path = str(Path(os.environ["CLUSTUNE_SHARED"], "data", file).resolve())
    study = {"name": "one", "datasets": [{"name": "letter", "path": path, "label": label}]}
    study |= {"methods": ["mbkm"], "random": {"trials": 400}, "bayes": {"seeds": 0}}
    rows, tables = {}, []
    for count in (1, 2):
        with TemporaryDirectory() as folder:
            Path(folder, "one.yaml").write_text(yaml.safe_dump(study))
            target = "results/one/trials.parquet"
            taken = seconds(folder, CLUSTUNE, "run", "one.yaml", target, "--cores", str(count))
            tables.append(pd.read_parquet(Path(folder, target)).drop(columns="seconds"))
        rows[f"`--cores {count}`"] = {"Seconds": taken, "Same table": tables[0].equals(tables[-1])}
    found = pd.DataFrame.from_dict(rows, orient="index")
    return {
        "cores": found.assign(
            **{"Speed-up": (found.Seconds.iloc[0] / found.Seconds).map("{:.2f}x".format)}
        )
    }
