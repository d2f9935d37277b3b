"""Measure how often the 95% bands hold the truth, into the tables of docs/statistics.md.

Run `python benchmarks/bands.py`, or name some of `eom`, `selection` and `cost`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from clustune.analysis.cost import cost_curve
from clustune.analysis.curves import bayes_curve, random_curve
from clustune.analysis.eom import expected_max
from clustune.analysis.selection import expected_selected, selection_curve

sys.path.insert(0, str(Path(__file__).parents[1] / "reproduction"))
import markdown

REPEATS, TRIES = 400, np.arange(1, 51)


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


def coverage(truth: np.ndarray, make_curve, repeats: int = REPEATS) -> np.ndarray:
    curves = (make_curve() for _ in range(repeats))
    return np.mean([(low <= truth) & (truth <= high) for _, low, high in curves], axis=0)


def by_range(large: np.ndarray, small: np.ndarray) -> dict[str, float]:
    return {
        "n = 250, t ≤ 25": large[:25].min(),
        "t = 26 to 50": large[25:].min(),
        "n = 100, t ≤ 10": small[:10].min(),
        "t = 11 to 50": small[10:].min(),
    }


def eom(draw, rng: np.random.Generator) -> dict[str, float]:
    truth = expected_max(draw(rng, 1_000_000), TRIES)
    large = coverage(truth, lambda: random_curve(draw(rng, 250), 50, np.inf, 1.0))
    small = coverage(truth, lambda: random_curve(draw(rng, 100), 50, np.inf, 1.0))
    # Five runs of independent draws stand in for Bayesian runs, whose true curve is unknown.
    seeds = coverage(
        truth, lambda: bayes_curve(list(draw(rng, (5, 50))), 0, 50, draw(rng, 250), np.inf)
    )
    return by_range(large, small) | {"5 seeds": seeds.min()}


def noisy(shape: str, noise: float):
    def draw(rng: np.random.Generator, n: int) -> list:
        scores = SHAPES[shape](rng, n)
        return [(scores, scores + noise * rng.standard_normal(n))]

    return draw


def fooled(rng: np.random.Generator, n: int) -> list:
    scores, useless = rng.beta(5, 3, n), rng.random(n) < 0.01
    return [(scores * ~useless, scores + 0.05 * rng.standard_normal(n) + useless)]


def labelled(rng: np.random.Generator, n: int) -> list:
    """Twenty draws of a few labels, each of which leans to few clusters or to many."""
    size = rng.uniform(-1, 1, n)
    scores = 0.6 * (1 - size**2)
    return [(scores, scores + rng.normal(0, 0.6) * size) for _ in range(20)]


SELECTORS = {
    "a fair guide": noisy("smooth", 0.15),
    "blind": noisy("smooth", 100),
    "finds the few good tries (5%)": noisy("mostly zero (95%)", 0.1),
    "finds a narrow peak (2%)": noisy("narrow peak (2%)", 0.05),
    "fooled by 1% of the tries": fooled,
    "a few labels": labelled,
}


def selection(draw, rng: np.random.Generator) -> dict[str, float]:
    several = draw is labelled
    samples = (one for _ in range(100) for one in draw(rng, 1000 if several else 10_000))
    truth = np.mean([expected_selected(*one, TRIES) for one in samples], axis=0)
    large, small = (
        coverage(
            truth,
            lambda n=n: selection_curve(draw(rng, n), 50, np.inf, 1.0),
            REPEATS // (1 + several),
        )
        for n in (250, 100)
    )
    return by_range(large, small)


def timed(shape: str, seconds, pieces: int = 0):
    """Tries as scores, own seconds and the number of the shared piece that each needs."""

    def draw(rng: np.random.Generator, size: int | tuple[int, ...]) -> tuple:
        scores = SHAPES[shape](rng, size)
        return scores, seconds(rng, scores), rng.integers(pieces or 1, size=size) + bool(pieces)

    return draw


def _spread(rng: np.random.Generator, scores: np.ndarray) -> np.ndarray:
    return rng.lognormal(0, 1, scores.shape)


COSTS = {
    "unrelated to the score": timed("smooth", _spread),
    "the best tries are dear": timed("smooth", lambda rng, scores: np.exp(6 * scores)),
    "1% take 300 times as long": timed(
        "smooth", lambda r, s: _spread(r, s) ** 0.1 * 300 ** (r.random(s.shape) < 0.01)
    ),
    "a narrow peak (2%)": timed("narrow peak (2%)", _spread),
    "six shared embeddings": timed("smooth", _spread, pieces=6),
}
_PRICE = 20.0  # of piece 1; piece i costs i times as much


def searched(draw, rng: np.random.Generator, budgets: np.ndarray) -> np.ndarray:
    """The mean best of many new searches, each of which pays for a piece when it first needs it."""
    scores, seconds, pieces = draw(rng, (20_000, 400))
    for piece in range(1, pieces.max() + 1):
        seconds[np.arange(len(seconds)), (pieces == piece).argmax(axis=1)] += _PRICE * piece
    ends = seconds.cumsum(axis=1)
    return np.array([(scores * (ends <= budget)).max(axis=1).mean() for budget in budgets])


def cost(draw, rng: np.random.Generator) -> dict[str, float]:
    budgets, row = 10 ** (np.arange(-16, 32) / 8), {}
    truth = searched(draw, rng, budgets)
    for n in (250, 100):
        held = []
        for _ in range(REPEATS // 4):
            scores, seconds, pieces = draw(rng, n)
            shared = [{str(piece): _PRICE * piece} if piece else {} for piece in pieces]
            curve = cost_curve(scores, seconds, shared, (0.0, 1.0), 50, np.inf)
            places = np.searchsorted(budgets, curve["seconds"][:-1] * (1 - 1e-9))
            low, high = curve["low"][:-1], curve["high"][:-1]
            held.append(pd.Series((low <= truth[places]) & (truth[places] <= high), places, float))
        often = pd.DataFrame(held).dropna(axis=1, thresh=len(held) // 2).mean()
        row |= {f"n = {n}, lowest": often.min(), f"n = {n}, mean": often.mean()}
    return row


TABLES = {
    "eom": (eom, SHAPES, "Scores"),
    "selection": (selection, SELECTORS, "Selector"),
    "cost": (cost, COSTS, "Seconds"),
}


def main(names: list[str]) -> None:
    for name in names or TABLES:
        measure, cases, corner = TABLES[name]
        rows = {case: measure(draw, np.random.default_rng(0)) for case, draw in cases.items()}
        print(table := markdown.table(pd.DataFrame(rows).T, corner, ".0%"), flush=True)
        markdown.fill(Path(__file__).parents[1] / "docs/statistics.md", {name: table})


if __name__ == "__main__":
    main(sys.argv[1:])
