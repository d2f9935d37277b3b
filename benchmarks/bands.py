"""Measure how often the 95% bands hold the true EoM: `python benchmarks/bands.py`."""

import numpy as np

from clustune.analysis.curves import bayes_curve, random_curve
from clustune.analysis.eom import expected_max

REPEATS = 400


def peaked(share: float):
    def draw(rng: np.random.Generator, size: int | tuple[int, ...]) -> np.ndarray:
        peak = 0.7 * np.maximum(1 - rng.random(size) / share, 0)
        return 0.1 + 0.02 * rng.standard_normal(size) + peak

    return draw


SHAPES = {
    "smooth": lambda rng, size: rng.beta(2, 5, size),
    "mostly zero (95%)": lambda rng, size: (rng.random(size) < 0.05) * rng.uniform(0, 0.8, size),
    "narrow peak (2%)": peaked(0.02),
    "needle (0.5%)": peaked(0.005),
}


def random_coverage(draw, rng: np.random.Generator, truth: np.ndarray, n: int) -> np.ndarray:
    curves = [random_curve(draw(rng, n), 50, np.inf, 1.0) for _ in range(REPEATS)]
    return np.mean([(low <= truth) & (truth <= high) for _, low, high in curves], axis=0)


def seeds_coverage(draw, rng: np.random.Generator, truth: np.ndarray) -> np.ndarray:
    """Five runs of independent draws stand in for Bayesian runs, whose true curve is unknown."""
    curves = [
        bayes_curve(list(draw(rng, (5, 50))), 0, 50, draw(rng, 250), np.inf) for _ in range(REPEATS)
    ]
    return np.mean([(low <= truth) & (truth <= high) for _, low, high in curves], axis=0)


def main() -> None:
    print("| Scores | n = 250, t ≤ 25 | t = 26 to 50 | n = 100, t ≤ 10 | t = 11 to 50 | 5 seeds |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, draw in SHAPES.items():
        rng = np.random.default_rng(0)
        truth = expected_max(draw(rng, 1_000_000), np.arange(1, 51))
        large, small = (random_coverage(draw, rng, truth, n) for n in (250, 100))
        parts = large[:25], large[25:], small[:10], small[10:], seeds_coverage(draw, rng, truth)
        print(f"| {name} | {' | '.join(f'{part.min():.0%}' for part in parts)} |", flush=True)


if __name__ == "__main__":
    main()
