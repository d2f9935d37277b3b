"""What 250 trials cost through the libraries, from a sample of them.

The trials are put in order of the setting that drives their cost, and sampled at even steps. Each
is kept on disk, so a run that is stopped goes on from there.
"""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

from clustune import prepare

KEPT = Path(__file__).parents[1] / "results/benchmarks"
_COST_ORDER = {
    "dbscan": lambda trial: trial["eps"],
    "hdbscan": lambda trial: trial["min_samples"],
    "hac": lambda trial: trial["linkage"],
    "birch": lambda trial: trial["threshold"],
    "mbkm": lambda trial: trial["n_init"] * trial["init_size"] * trial["n_clusters"],
}
_SIZES = (5, 15, 45, 135)  # At even steps, each sample holds the one before it.
_ENOUGH_TRIALS, _ENOUGH_PRECISION, _ENOUGH_SECONDS = 15, 0.2, 150


@dataclass
class Sample:
    labels: dict[int, np.ndarray]  # by trial
    seconds: np.ndarray  # in order of cost
    population: int

    @property
    def total(self) -> float:
        return self.population * self.seconds.mean()

    @property
    def margin(self) -> float:
        """Half of a 95% interval for the total. The variance is that between neighbours."""
        size = len(self.seconds)
        variance = np.mean(np.diff(self.seconds) ** 2) / 2
        error = np.sqrt(variance / size * (1 - size / self.population))
        return self.population * error * stats.t.ppf(0.975, size - 1)


def sample_library(name: str, X: np.ndarray, algorithm: str, trials: list[dict]) -> Sample:
    order = np.argsort([_COST_ORDER[algorithm](trial) for trial in trials], kind="stable")
    prepare(algorithm, X[:200], "library").cluster()  # Imports load outside the timing.
    for size in _SIZES:
        chosen = order[(2 * np.arange(size) + 1) * len(trials) // (2 * size)]
        made = [_trial(f"{name}.{algorithm}.{i}", X, algorithm, trials[i]) for i in chosen]
        labels, seconds = zip(*made, strict=True)
        sample = Sample(dict(zip(chosen, labels, strict=True)), np.array(seconds), len(trials))
        precise = size >= _ENOUGH_TRIALS and sample.margin <= _ENOUGH_PRECISION * sample.total
        if precise or sum(seconds) > _ENOUGH_SECONDS:
            break
    return sample


def _trial(key: str, X: np.ndarray, algorithm: str, params: dict) -> tuple[np.ndarray, float]:
    path = KEPT / f"{key}.npz"
    if not path.exists():
        engine, start = prepare(algorithm, X, "library"), time.process_time()
        labels = engine.cluster(**params)
        seconds = time.process_time() - start
        KEPT.mkdir(parents=True, exist_ok=True)
        np.savez(KEPT / "partial.npz", labels=labels, seconds=seconds)
        (KEPT / "partial.npz").replace(path)
    with np.load(path) as kept:
        return kept["labels"], float(kept["seconds"])
