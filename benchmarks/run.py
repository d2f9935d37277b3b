"""Measure, and put the tables into the docs. All parts take about an hour, on a quiet machine."""

import argparse
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Each part's module and function, which returns tables by their place in the docs.
PARTS = {
    "sweeps": "sweeps:sweeps",
    "peers": "peers:peers",
    "graphs": "methods:graphs",
    "bayes": "bayes_steps:bayes_steps",
    "scale": "scale:scale",
    "cores": "commands:cores",
    "first": "commands:first_calls",
    "overhead": "overhead:overhead",
    "clustering": "clustering:clustering",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--budget", type=float, default=25, help="seconds for each peer")
    arguments = parser.parse_args()
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "NUMBA")})
    warnings.simplefilter("ignore")
    sys.path.insert(1, str(ROOT / "reproduction"))
    from markdown import fill, table

    for part in arguments.parts or PARTS:
        module, name = PARTS[part].split(":")
        budget = [arguments.budget] * (part == "peers")
        frames = getattr(import_module(module), name)(*budget)
        tables = {place: table(frame, form=",.1f") for place, frame in frames.items()}
        fill(ROOT / "docs/speed.md", tables)
        print(*tables.values(), sep="\n\n", flush=True)


if __name__ == "__main__":
    main()
