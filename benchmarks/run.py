"""Print the tables of docs/speed.md, on one thread. All parts together take about an hour."""

import argparse
import os
import warnings


def main():
    parts = ["sweeps", "peers", "bayes", "scale"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--budget", type=float, default=20, help="library seconds per table row")
    parser.add_argument("--seeds", type=int, default=12, help="Bayesian runs per objective")
    parser.add_argument("--data", nargs="+", default=["first-order", "letter", "ag_news"])
    parser.add_argument(
        "--methods", nargs="+", default=["dbscan", "hdbscan", "hac", "birch", "mbkm"]
    )
    arguments = parser.parse_args()
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "NUMBA")})
    warnings.simplefilter("ignore")

    from bayes_steps import bayes_steps
    from scale import ROWS, scale
    from sweeps import peers, sweeps

    actions = {
        "sweeps": lambda: sweeps(arguments.data, arguments.methods, arguments.budget),
        "peers": lambda: peers("first-order"),
        "bayes": lambda: bayes_steps(arguments.seeds),
        "scale": lambda: scale(ROWS),
    }
    for part in arguments.parts:
        actions[part]()
        print()


if __name__ == "__main__":
    main()
