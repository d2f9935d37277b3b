"""Measure, and put each table into docs/speed.md or, if it has no place there, benchmarks/tables/.

All parts take about an hour, on a quiet machine.
"""

import argparse
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE, TABLES = ROOT / "docs/speed.md", ROOT / "benchmarks/tables"
# Each part's module and function, which returns tables by name.
PARTS = {
    "sweeps": "sweeps:sweeps",
    "peers": "peers:peers",
    "graphs": "methods:graphs",
    "bayes": "bayes_steps:bayes_steps",
    "bayes-models": "bayes_models:bayes_models",
    "scale": "scale:scale",
    "cores": "commands:cores",
    "first": "commands:first_calls",
    "overhead": "overhead:overhead",
    "clustering": "clustering:clustering",
    "beside-study": "beside:beside_study",
    "beside-commands": "beside:beside_commands",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--budget", type=float, default=25, help="seconds for each peer")
    parser.add_argument("--beside", help="another release's environment, for the beside parts")
    arguments = parser.parse_args()
    given = {"peers": [arguments.budget]}
    given |= {part: [arguments.beside] for part in PARTS if part.startswith("beside")}
    parts = arguments.parts or [part for part in PARTS if given.get(part) != [None]]
    if any(given.get(part) == [None] for part in parts):
        parser.error("give the other release's environment with --beside")
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "NUMBA")})
    warnings.simplefilter("ignore")
    sys.path.insert(1, str(ROOT / "reproduction"))
    from markdown import fill, table

    for part in parts:
        module, name = PARTS[part].split(":")
        frames = getattr(import_module(module), name)(*given.get(part, []))
        for place, frame in frames.items():
            print(rows := table(frame, form=",.1f"), end="\n\n", flush=True)
            if f"<!-- {place} -->" in PAGE.read_text():
                fill(PAGE, {place: rows})
            else:
                frame.to_csv(TABLES / f"{place.replace(' ', '-')}.csv", float_format="%.1f")


if __name__ == "__main__":
    main()
