"""Importance by the `fanova` package, from the table that `Analyses.encoded_trials` makes.

The package needs Python 3.10 and has a non-commercial licence, so this imports nothing of clustune.
"""

import os
import shutil
import sys
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

TREES = 64
MISSING = b"clustune-missing: "  # Starts the file that stands in for a missing dataset.
NOT_INSTALLED = (
    "clustune: the fanova package is not installed; run with --sdm conda, which builds "
    "envs/fanova.yaml, or remove importance.backend"
)
COLUMNS = dict.fromkeys(["dataset", "method", "parameters"], "object") | dict.fromkeys(
    ["share", "spread", "r2"], "float64"
)


def main(job: Any) -> None:
    source, target = Path(job.input.trials), Path(job.output.importance)
    with source.open("rb") as file:
        if file.read(len(MISSING)) == MISSING:
            shutil.copyfile(source, target)
            return
    if find_spec("fanova") is None:
        sys.exit(NOT_INSTALLED)
    with Path(job.log[0]).open("w") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())  # The package's C++ writes there too.
    shares = importance(pd.read_parquet(source), job.params.seed, job.params.pairs)
    shares.to_parquet(target, index=False)


def importance(trials: pd.DataFrame, seed: int, pairs: bool) -> pd.DataFrame:
    rows = []
    for (dataset, method), own in trials.groupby(["dataset", "method"], sort=False):
        choices = dict(zip(own.parameter, own.choices, strict=True))
        free = {name: count for name, count in choices.items() if count != 1}
        model = fit(own, free, seed)
        for effect in [*combinations(choices, 1), *(combinations(choices, 2) if pairs else [])]:
            rows.append((dataset, method, ":".join(effect), *share(model, [*free], effect), np.nan))
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def fit(trials: pd.DataFrame, choices: dict[str, int], seed: int) -> Any:
    """The package's model of one method, or None if there is no variance to share out."""
    np.float = float  # type: ignore[attr-defined]  # The package predates the alias's removal.
    import ConfigSpace as cs
    from fanova import fANOVA

    scores = trials.groupby("trial").score.first().to_numpy()
    if not choices or np.ptp(scores) <= 1e-12 * np.abs(scores).max():
        return None
    # It orders columns by name and ignores log scales, so it gets numbered columns of quantiles.
    aliases = {name: f"x{place:04}" for place, name in enumerate(choices)}
    space = cs.ConfigurationSpace()
    for name, count in choices.items():
        space.add(
            cs.CategoricalHyperparameter(aliases[name], list(range(count)))
            if count
            else cs.UniformFloatHyperparameter(aliases[name], 0.0, 1.0)
        )
    values = trials.pivot(index="trial", columns="parameter", values="value")
    features = values[list(choices)].rename(columns=aliases)
    per_split = max(7 * len(choices) // 10, 1)  # Its own default, which is 0 for one dimension.
    # Standardized, as it takes scores within 1e-8 of each other to be equal.
    scores = (scores - scores.mean()) / scores.std()
    seed += 1  # Its generator treats 0 as 1.
    model = fANOVA(features, scores, space, TREES, seed, max_features=per_split)
    return model if any(model.trees_total_variance) else None


def share(model: Any, free: list[str], effect: tuple[str, ...]) -> tuple[float, float]:
    """Its mean and its standard deviation over trees."""
    if model is None:
        return np.nan, np.nan
    if not set(effect) <= set(free):
        return 0.0, 0.0  # A parameter with one value explains nothing, which is not "undefined".
    places = tuple(map(free.index, effect))
    found = model.quantify_importance(places)[places]
    return found["individual importance"], found["individual std"]


if __name__ == "__main__":
    main(snakemake)
