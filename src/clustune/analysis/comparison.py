"""Compare methods over datasets: mean ranks, Friedman's test and Holm-corrected Wilcoxon tests."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

ALPHA = 0.05
LEAST_UNITS = 6  # With fewer, no Wilcoxon test can reach ALPHA.


@dataclass(frozen=True)
class Comparison:
    t: int
    units: int
    ranks: pd.Series  # by method, best first
    means: pd.Series
    friedman_p: float  # NaN with too few units or methods
    pairs: pd.DataFrame

    @property
    def statement(self) -> str:
        over = f"{self.units} independent dataset{'s' * (self.units != 1)}"
        if self.units < LEAST_UNITS:
            return f"{over}: too few to test differences, which takes {LEAST_UNITS}"
        over += "" if np.isnan(self.friedman_p) else f", Friedman p = {self.friedman_p:.2g}"
        # The least Wilcoxon p is 2 / 2^units, and Holm multiplies it by the number of pairs.
        needed = int(np.log2(2 * max(len(self.pairs), 1) / ALPHA)) + 1
        return over + (f"; telling a pair apart takes {needed}" if self.units < needed else "")

    def cliques(self) -> list[tuple[int, int]]:
        """The longest runs of ranked methods within which no two differ significantly."""
        if self.units < LEAST_UNITS:
            return []
        place = {method: i for i, method in enumerate(self.ranks.index)}
        differ = [
            (place[p.method], place[p.other]) for p in self.pairs.itertuples() if p.significant
        ]
        runs: list[tuple[int, int]] = []
        for first in range(len(place)):
            last = min((b for a, b in differ if a >= first), default=len(place)) - 1
            if last > first and (not runs or last > runs[-1][1]):
                runs.append((first, last))
        return runs


def compare(curves: pd.DataFrame, units: dict[str, str], t: int, sign: int) -> Comparison:
    """`units` maps each dataset to its independent unit, within which scores are averaged."""
    rows = curves[(curves.search == "random") & (curves.t == t)]
    scores = rows.pivot(index="dataset", columns="method", values="eom").dropna()
    scores = scores.groupby(scores.index.map(units)).mean().round(12)
    ranks = (sign * scores).rank(axis=1, ascending=False).mean().sort_values(kind="stable").dropna()
    enough, friedman = len(scores) >= LEAST_UNITS, np.nan
    if enough and len(ranks) > 2:
        varied = scores.nunique(axis=1).max() > 1
        friedman = stats.friedmanchisquare(*scores.to_numpy().T).pvalue if varied else 1.0
    pairs = pd.DataFrame(
        [
            (t, a, b, *_paired(sign * (scores[a] - scores[b]), enough))
            for a, b in combinations(ranks.index, 2)
        ],
        columns=["t", "method", "other", "lead", "effect", "p"],
    )
    pairs["p_holm"] = holm(pairs.p.to_numpy(float))
    pairs["significant"] = (pairs.p_holm < ALPHA) & (not friedman >= ALPHA)
    return Comparison(
        t, len(scores), ranks, scores.mean(), friedman, pairs.assign(friedman_p=friedman)
    )


def _paired(leads: pd.Series, test: bool) -> tuple[float, float, float]:
    """The median lead, the rank-biserial correlation and Wilcoxon's p."""
    untied = leads[leads != 0].round(12).to_numpy()
    if not len(untied):
        return 0.0, 0.0, 1.0 if test else np.nan
    ranks = stats.rankdata(np.abs(untied))
    p = stats.wilcoxon(leads.round(12)).pvalue if test else np.nan
    return leads.median(), ranks @ np.sign(untied) / ranks.sum(), p


def holm(p: np.ndarray) -> np.ndarray:
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
