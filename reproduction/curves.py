"""Read a study's scores at one number of tries and its importance, and compare over datasets."""

import pandas as pd
from shared import ENCODERS, by_family, results

from clustune.algorithms import PAPER
from clustune.analysis.comparison import paired
from clustune.core.comparison import LEAST_UNITS

TUNED = list(PAPER)
SUITES = ("generic", "text")


def is_in(suite: str, dataset: str) -> bool:
    """A suite is one of SUITES, an encoder, or "" for every dataset."""
    encoder = dataset.rpartition("-")[2]
    return suite in (("", "text", encoder) if encoder in ENCODERS else ("", "generic"))


def eom(search: str, t: int, suite: str = "", study: str = "reproduction") -> pd.DataFrame:
    """A row per dataset and a column per method."""
    curves = results("curves", study)
    rows = curves[(curves.search == search) & (curves.t == t)]
    scores = rows.pivot(index="dataset", columns="method", values="eom")
    return scores[[is_in(suite, name) for name in scores.index]]


def shares(method: str, suite: str = "", study: str = "reproduction") -> pd.DataFrame:
    """A row per dataset whose scores vary, and a column per effect."""
    rows = results("importance", study).query("method == @method")
    rows = rows[[is_in(suite, dataset) for dataset in rows.dataset]]
    return rows.pivot(index="dataset", columns="parameters", values="share").dropna()


def main_effects(method: str, suite: str = "", study: str = "reproduction") -> pd.DataFrame:
    """The shares without those of pairs, whose names have a colon."""
    return shares(method, suite, study).filter(regex="^[^:]*$")


def tries_to_reach(curves: pd.DataFrame, score: pd.Series | float) -> pd.Series:
    """For each curve, which is a row with a column per number of tries."""
    reached = curves.ge(score - 1e-9, axis=0)
    first = reached.idxmax(axis=1).astype(str)
    return first.where(reached.any(axis=1), f"over {curves.columns[-1]}")


def order(means: pd.Series) -> str:
    return ", ".join(means.sort_values(ascending=False).index)


def p_value(differences: pd.Series) -> float | None:
    """Wilcoxon's, over families; None if they are too few."""
    families = by_family(differences)
    return paired(families, True)[2] if len(families) >= LEAST_UNITS else None


def worded(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.2g}"


def against(first: pd.Series, second: pd.Series) -> str:
    """Two means, the datasets on which the first is higher, and the test."""
    p, ahead = p_value(first - second), (first > second + 1e-9).sum()
    test = "" if p is None else f", p {'' if p < 0.001 else '= '}{worded(p)}"
    return (
        f"{first.mean():.3f} against {second.mean():.3f} (ahead on {ahead} of {len(first)}{test})"
    )
