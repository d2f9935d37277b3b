"""Measure how often the 95% bands hold the truth, into the tables of docs/statistics.md.

Run `python benchmarks/bands.py`, or name one of `real` and `made-up`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from clustune.analysis.cost import best_within, cost_curve
from clustune.analysis.curves import bayes_curve, random_curve, simultaneous_curve
from clustune.analysis.eom import expected_max
from clustune.analysis.other_metrics import other_curve
from clustune.analysis.selection import expected_selected, selection_curve

sys.path.insert(0, str(Path(__file__).parents[1] / "reproduction"))
import markdown

ROOT = Path(__file__).parents[1]
TRIES, SIZES, ARI = np.arange(1, 51), (250, 100), (-0.5, 1.0)
REPEATS, ROUNDING = 400, 1e-9


def holds(truth: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return (low - ROUNDING <= truth) & (truth <= high + ROUNDING)


def searches(study: str) -> list[pd.DataFrame]:
    """The full-size random searches whose scores vary."""
    trials = pd.read_parquet(ROOT / "results" / study / "trials.parquet")
    groups = trials[trials.search == "random"].groupby(["dataset", "method"])
    return [rows for _, rows in groups if len(rows) == SIZES[0] and rows.score.nunique() > 1]


def picked(scores: np.ndarray, criterion: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The true curve (a column) if tries are drawn with these weights (a row), by the criterion."""
    group = np.unique(criterion, return_inverse=True)[1]
    member = np.eye(group.max() + 1)[group]
    mass = weights @ member
    steps, level = -np.diff((weights * scores) @ member / mass, append=0), mass.cumsum(axis=1)
    return np.array([(steps := steps * level).sum(axis=1) for _ in TRIES])


def by_tries(column: str, make_curve):
    def measure(rows: pd.DataFrame, sample: pd.DataFrame, rng: np.random.Generator) -> tuple:
        even = np.full((1, len(rows)), 1 / len(rows))
        truth = picked(rows[column].to_numpy(), rows.score.to_numpy(), even)[:, 0]
        draw = sample[column].to_numpy(), sample.score.to_numpy()
        plain = picked(*draw, rng.dirichlet(np.ones(len(sample)), 400))
        return truth, make_curve(*draw)[1:], np.quantile(plain, [0.025, 0.975], axis=1)

    return measure


def by_seconds(rows: pd.DataFrame, sample: pd.DataFrame, rng: np.random.Generator) -> tuple:
    """At the last eight budgets. The published trials do not list their shared work."""
    scores, seconds, n = sample.score.to_numpy(), sample.seconds.to_numpy(), len(sample)
    curve = cost_curve(scores, seconds, [{}] * n, (0.0, 1.0), 50, np.inf)
    budgets = curve["seconds"][-8:]

    def mean_best(trials: pd.DataFrame, count: int, weights: np.ndarray | None) -> np.ndarray:
        orders = rng.choice(len(trials), (count, 200), p=weights)
        ends = trials.seconds.to_numpy()[orders].cumsum(axis=1)
        return best_within(trials.score.to_numpy()[orders], ends, budgets, 0.0).mean(axis=0)

    plain = [mean_best(sample, 100, weights) for weights in rng.dirichlet(np.ones(n), 60)]
    band = curve["low"][-8:], curve["high"][-8:]
    return mean_best(rows, 4000, None), band, np.quantile(plain, [0.025, 0.975], axis=0)


def resampled(measure, populations: list[pd.DataFrame], repeats: int) -> dict[str, str]:
    """Each search's trials stand for all its possible tries, and samples are drawn from them."""
    rng, row = np.random.default_rng(0), {}
    for n in SIZES:
        held, plain_held, ratios = [], [], []
        for rows in populations * repeats:
            sample = rows.sample(n, replace=True, random_state=rng)
            truth, (low, high), plain = measure(rows, sample, rng)
            held.append(holds(truth, low, high))
            plain_held.append(holds(truth, *plain))
            ratios.append((high - low + ROUNDING) / (plain[1] - plain[0] + ROUNDING))
        ours, theirs = (np.mean(found, axis=0).min() for found in (held, plain_held))
        row[f"Holds, n = {n}"] = f"{ours:.0%} ({theirs:.0%})"
        row[f"Width, n = {n}"] = f"{np.median(ratios):.1f} ({np.median(ratios, axis=0).max():.1f})"
    return row


def real() -> str:
    paper = searches("reproduction")
    known = {rows.method.iloc[0] for rows in paper}
    newer = [rows for rows in searches("today") if rows.method.iloc[0] not in known]
    eom = by_tries("score", lambda scores, _: random_curve(scores, 50, np.inf, 1.0))
    ami = by_tries("score_ami", lambda *draw: other_curve(*draw, 50, np.inf, 1.0))
    sure = by_tries("score", lambda scores, _: simultaneous_curve(scores, 50, np.inf, ARI))
    cases = {
        "EoM, the paper's methods": (eom, paper, 4),
        "EoM, newer methods": (eom, newer, 4),
        "AMI when tuned on ARI": (ami, paper + newer, 1),
        "Cost": (by_seconds, (paper + newer)[::6], 1),
        "EoM, simultaneous": (sure, paper + newer, 1),
    }
    rows = {f"{name} ({len(case[1])})": resampled(*case) for name, case in cases.items()}
    return markdown.table(pd.DataFrame(rows).T, "Curve (searches)")


def peaked(share: float):
    def draw(rng: np.random.Generator, size: int | tuple[int, ...]) -> np.ndarray:
        peak = 0.7 * np.maximum(1 - rng.random(size) / share, 0)
        return 0.1 + 0.02 * rng.standard_normal(size) + peak

    return draw


def fooled(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    scores, useless = rng.beta(5, 3, n), rng.random(n) < 0.01
    return scores * ~useless, scores + 0.05 * rng.standard_normal(n) + useless


def simulated(truth: np.ndarray, make_curve, *arguments: int) -> np.ndarray:
    """Whether the band holds, by simulated search and t."""
    return np.array([holds(truth, *make_curve(*arguments)[1:]) for _ in range(REPEATS)])


def pointwise(truth: np.ndarray, make_curve) -> dict[str, float]:
    return {f"n = {n}": simulated(truth, make_curve, n).mean(axis=0).min() for n in SIZES}


def shaped(draw, rng: np.random.Generator) -> dict[str, float]:
    truth = expected_max(draw(rng, 1_000_000), TRIES)
    row = pointwise(truth, lambda n: random_curve(draw(rng, n), 50, np.inf, 1.0))
    # Five runs of independent draws stand in for Bayesian runs, whose true curve is unknown.
    seeds = simulated(
        truth, lambda: bayes_curve(list(draw(rng, (5, 50))), 0, 50, draw(rng, 250), np.inf)
    )
    sure = simulated(truth, lambda: simultaneous_curve(draw(rng, 100), 50, np.inf, ARI))
    at_once = sure.all(axis=1).mean()
    return row | {"5 Bayesian seeds": seeds.mean(axis=0).min(), "Simultaneous, n = 100": at_once}


def made_up() -> str:
    rng = np.random.default_rng(0)
    shapes = {
        "Smooth scores": lambda rng, size: rng.beta(2, 5, size),
        "A peak that 2% of tries hit": peaked(0.02),
        "A needle that 0.5% hit": peaked(0.005),
    }
    rows = {name: shaped(draw, rng) for name, draw in shapes.items()}
    rows["A selector that 1% fool"] = pointwise(
        expected_selected(*fooled(rng, 1_000_000), TRIES),
        lambda n: selection_curve([fooled(rng, n)], 50, np.inf, 1.0),
    )
    return markdown.table(pd.DataFrame(rows).T, "Made-up case", ".0%")


TABLES = {"real": real, "made-up": made_up}


def main(names: list[str]) -> None:
    for name in names or TABLES:
        print(table := TABLES[name](), flush=True)
        markdown.fill(ROOT / "docs/statistics.md", {name: table})


if __name__ == "__main__":
    main(sys.argv[1:])
