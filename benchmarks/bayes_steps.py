"""Compare the lean Bayesian step with skopt's defaults on real objectives, seed by seed."""

import time

import numpy as np
import pandas as pd
from inputs import load
from scipy.stats import sem

from clustune import prepare
from clustune.algorithms import BUILT_IN
from clustune.core.dataset import sizes_of
from clustune.scoring.external import similarity
from clustune.search.strategies import Bayesian

OBJECTIVES = [
    ("wdbc", "dbscan"),
    ("wdbc", "birch"),
    ("vehicle", "hdbscan"),
    ("vehicle", "hac"),
    ("wdbc", "mbkm"),
]
INITIAL, STEPS = 10, 30


def search(data, algorithm, seed, model):
    """The best score found, and the CPU seconds per step outside the objective."""
    prepared, scores, inside = prepare(algorithm, data.X), [], []
    fixed = {"random_state": seed} if algorithm == "mbkm" else {}

    def objective(params):
        start = time.process_time()
        scores.append(similarity(data.y, prepared.cluster(**params, **fixed)))
        inside.append(time.process_time() - start)
        return scores[-1]

    space, start = BUILT_IN[algorithm].resolve(sizes_of(data))[0], time.process_time()
    strategy = Bayesian(space, INITIAL, STEPS, seed, model)
    for params in iter(strategy.ask, None):
        strategy.tell(params, objective(params))
    return max(scores), (time.process_time() - start - sum(inside)) / STEPS


def bayes_steps(seeds=10):
    rows = {}
    for name, algorithm in OBJECTIVES:
        data = load(name)
        lean, default = (
            np.array([search(data, algorithm, seed, model) for seed in range(seeds)])
            for model in ("lean", "skopt")
        )
        (ours, fast), (theirs, slow) = lean.mean(axis=0), default.mean(axis=0)
        rows[f"`{algorithm}` on {name}"] = {
            "Lean step": f"{1000 * fast:.0f} ms",
            "skopt's step": f"{1000 * slow:.0f} ms",
            "Speed-up": f"{slow / fast:.0f}x",
            "Best ARI, lean": f"{ours:.3f}",
            "skopt": f"{theirs:.3f}",
            "Difference": f"{ours - theirs:+.3f} ± {sem(lean[:, 0] - default[:, 0]):.3f}",
        }
    return {"bayes": pd.DataFrame.from_dict(rows, orient="index")}
