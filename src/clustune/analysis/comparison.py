"""Compare methods over datasets: mean ranks, Friedman's test and Holm-corrected Wilcoxon tests."""

from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd
import scipy

from clustune.analysis.curves import gaps
from clustune.core.comparison import ALPHA, LEAST_UNITS, Comparison, ties


def compare(
    curves: pd.DataFrame,
    units: dict[str, str],
    t: int,
    sign: int,
    focal: str | None = None,
    search: str = "random",
) -> Comparison:
    """`units` maps each dataset to its independent unit, within which scores are averaged.

    Holm's correction is over all pairs, so that no p depends on which method is `focal`.
    `p_focal`, over that method's pairs alone, is only for the programs that read it.
    """
    rows = curves[(curves.search == search) & (curves.t == t)]
    scores = rows.pivot(index="dataset", columns="method", values="eom").dropna()
    scores = scores.groupby(scores.index.map(units)).mean().round(12)
    merits = _level_ties(sign * scores)
    ranks = merits.rank(axis=1, ascending=False).mean().sort_values(kind="stable").dropna()
    enough, friedman = len(scores) >= LEAST_UNITS, np.nan
    if enough and len(ranks) > 2:
        varied = merits.nunique(axis=1).max() > 1
        friedman = scipy.stats.friedmanchisquare(*merits.to_numpy().T).pvalue if varied else 1.0
    pairs = pd.DataFrame(
        [
            (t, a, b, *paired(merits[a] - merits[b], enough))
            for a, b in combinations(ranks.index, 2)
        ],
        columns=["t", "method", "other", "lead", "effect", "p"],
    )
    pairs["p_holm"] = holm(pairs.p.to_numpy(float))
    pairs["significant"] = (pairs.p_holm < ALPHA) & (not friedman >= ALPHA)
    own = pairs[(pairs.method == focal) | (pairs.other == focal)]
    pairs = pairs.assign(
        friedman_p=friedman, p_focal=pd.Series(holm(own.p.to_numpy(float)), own.index)
    )
    wins = merits.eq(merits.max(axis=1), axis=0).sum()
    return Comparison(t, scores, ranks, wins, gaps(rows, units), friedman, pairs, focal, search)


def _level_ties(merits: pd.DataFrame) -> pd.DataFrame:
    """In each row, from the highest down, those that tie with a merit are raised to it.

    An EoM only nears its best score, so without this 0.9999999 would lose to 1 on every dataset.
    """
    levelled = merits.to_numpy(float, copy=True)
    for row in levelled:
        for higher, lower in pairwise(np.argsort(-row)):
            if ties(row[lower], row[higher]):
                row[lower] = row[higher]
    return pd.DataFrame(levelled, merits.index, merits.columns)


def compare_bayes(curves: pd.DataFrame, plan: dict[str, Any], sign: int) -> list[Comparison]:
    """Counting every try, at the budgets that reach a guided one, or else at the runs' end."""
    curves = curves[curves.method.isin(plan["methods"])]
    ends = curves.groupby("search").t.max()
    if "bayes_total" not in ends:
        return []
    last = int(ends["bayes_total"])
    budgets = {min(t, last) for t in plan["budgets"] if t > last - ends["bayes"]} or {last}
    return [
        compare(curves, plan["units"], t, sign, plan["focal"], "bayes_total")
        for t in sorted(budgets)
    ]


def paired(leads: pd.Series, test: bool) -> tuple[float, float, float]:
    """The median lead, the rank-biserial correlation and Wilcoxon's p."""
    untied = leads.round(12).pipe(lambda rounded: rounded[rounded != 0]).to_numpy()
    if not len(untied):
        return 0.0, 0.0, 1.0 if test else np.nan
    ranks = pd.Series(np.abs(untied)).rank().to_numpy()
    p = _wilcoxon(ranks, untied > 0) if test else np.nan
    return leads.median(), ranks @ np.sign(untied) / ranks.sum(), p


def _wilcoxon(ranks: np.ndarray, ahead: np.ndarray) -> float:
    """Two-sided, and exact: given zeros or tied ranks, scipy approximates even for a few."""
    chances = np.ones(1)  # of each sum of the doubled ranks, which are whole
    for rank in (2 * ranks).astype(int):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = int(2 * min(ranks[ahead].sum(), ranks[~ahead].sum()))
    return min(2 * chances[: smaller + 1].sum(), 1.0)


def holm(p: np.ndarray) -> np.ndarray:
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
