"""The few lines that a run ends with."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from clustune.core.comparison import Comparison, units_needed
from clustune.core.findings import Assessment, Verdict
from clustune.core.metric import Metric
from clustune.errors import listed
from clustune.report.words import counted, joined, left_out_lines, tries


def ranking_lines(
    means: pd.DataFrame, datasets: int, metric: Metric, tuned: Metric
) -> Iterator[str]:
    """`means` holds the random-search curves, averaged over the datasets."""
    if means.empty:
        return
    by_t = means.pivot(index="method", columns="t", values="eom")
    shown = sorted({1, min(10, by_t.columns[-1]), by_t.columns[-1]})
    width = max(map(len, by_t.index))
    over = f", mean of {datasets} datasets" if datasets > 1 else ""
    other = "" if metric is tuned else f"{metric.label} at the "
    yield f"Expected {other}best {tuned.label} of t random tries{over}:"
    yield " " * (width + 2) + "".join(f"{f't = {t}':>9}" for t in shown)
    ranked = by_t[shown].sort_values(shown[::-1], ascending=not metric.maximize)
    for method, scores in ranked.iterrows():
        yield f"  {method:<{width}}" + "".join(f" {score:8.3f}" for score in scores)


def rank_lines(comparison: Comparison, datasets: int, gold: list[str]) -> list[str]:
    """Who ranks first, on how many of the study's `datasets`, and who had help."""
    left_out = left_out_lines(comparison.left_out)
    if comparison.ranks.empty:
        return ["There are no ranks, as no dataset has a result of every method.", *left_out]
    leaders, at, rank = comparison.leaders, tries(comparison.t), comparison.ranks.min()
    place = "ranks first" if len(leaders) == 1 else "tie for first"
    used = datasets - len(comparison.left_out)
    only = f", but on only {used} of the {datasets} datasets" if left_out else ""
    return [
        f"{joined(leaders)} {place} at {at}, with a mean rank of {rank:.2f}{only}.",
        *left_out,
        *(
            f"{method} is told the number of classes."
            for method in gold
            if method in comparison.ranks
        ),
    ]


def evidence_lines(comparison: Comparison) -> Iterator[str]:
    """Whether the first rank is more than luck."""
    if comparison.ranks.empty:
        return
    datasets, leaders = counted(comparison.units, "independent dataset"), comparison.leaders
    if len(comparison.ranks) < 2:
        yield f"It is the only method compared, on {datasets}."
        return
    if not comparison.tested:
        needed = units_needed(len(comparison.ranks))
        yield f"The ranks rest on {datasets}, too few to test differences, which takes {needed}."
        return
    pairs = comparison.pairs
    wins = pairs[pairs.method.isin(leaders) & pairs.significant & (pairs.effect > 0)]
    beaten = [other for other, count in Counter(wins.other).items() if count == len(leaders)]
    yield (
        f"{'It' if len(leaders) == 1 else 'Each'} is significantly ahead of "
        f"{listed(beaten) or 'no other method'} ({comparison.statement})."
    )
    if comparison.focal in comparison.ranks and [comparison.focal] != leaders:
        told = comparison.against_each().query("significant")
        ahead, behind = (listed(told.other[told.effect * s > 0]) or "none" for s in (1, -1))
        yield f"{comparison.focal} is significantly ahead of {ahead} and behind {behind}."


def recommendation_lines(verdicts: list[Verdict]) -> Iterator[str]:
    """How often each method is the one to use. A tie counts for none of them."""
    useful = [v for v in verdicts if v.beats_chance is not False and not v.picked]
    wins = Counter(verdict.leader.method for verdict in useful if len(verdict.tied) == 1)
    if wins:
        counts = (f"{method} on {counted(n, 'dataset')}" for method, n in wins.most_common())
        yield f"The recommended method is {joined(counts)}."
    if ties := len(useful) - wins.total():
        yield f"The best methods tie on {counted(ties, 'dataset')}."


def alarm_lines(trials: pd.DataFrame) -> Iterator[str]:
    for method, rows in trials.groupby("method", sort=False):
        hopeless = rows[~rows.dataset.isin(rows.dataset[rows.status == "ok"])]
        if len(hopeless):
            first = hopeless.iloc[0]
            yield (
                f"WARNING: {method} has no result. Every trial failed on "
                f"{listed(hopeless.dataset.unique(), 4)}: no curve. "
                f"The first, on {first.dataset} ({first.status}): {first.error}"
            )


def failure_lines(trials: pd.DataFrame) -> Iterator[str]:
    for method, rows in trials.groupby("method", sort=False):
        if len(failed := rows[rows.status != "ok"]):
            first = failed.iloc[0]
            yield (
                f"{method}: {len(failed):,} of {len(rows):,} trials failed. "
                f"The first, on {first.dataset} ({first.status}): {first.error}"
            )


def unscored_lines(curves: pd.DataFrame, others: pd.DataFrame, metric: Metric) -> Iterator[str]:
    """Name the `curves` that have no counterpart under a further metric."""
    keys = ["dataset", "method", "search"]
    lost = curves[~curves.set_index(keys).index.isin(others.set_index(keys).index)]
    if len(lost):
        yield (
            f"Some {metric.label} curves of {listed(lost.method.unique())} are left out, as on "
            f"{listed(lost.dataset.unique(), 4)} a trial has no {metric.label}: the metric failed, "
            "or the baseline lacks it."
        )


def agreement_lines(agreement: pd.DataFrame) -> Iterator[str]:
    for method, rows in agreement[~agreement.agrees].groupby("method"):
        yield (
            f"WARNING: the fast engine and the library disagree for {method} on "
            f"{listed(rows.dataset, 4)}; see agreement.parquet, and set engine: library"
        )
    if not (agreement.trials.sum() and agreement.agrees.all()):
        return
    identical, trials, alike = (agreement[name].sum() for name in ("identical", "trials", "alike"))
    counts = f"{identical} of {trials} repeated trials are identical"
    counts += f", and {alike} nearly so" * bool(alike)
    if (tied := agreement[agreement.explained > 0]).empty:
        yield f"The fast engines agree with their libraries: {counts}."
        return
    yield (
        f"Against the libraries, {counts}. {tied.explained.sum()} of "
        f"{listed(tied.method.unique())} differ, down to ARI {tied.lowest_ari.min():.3f}, through "
        "tied distances or the library's approximation: without those they agree."
    )


def fairness_lines(findings: list[Assessment]) -> Iterator[str]:
    """Warn of a search space that, on most datasets, wastes its tries or cuts off the best ones."""
    for method in dict.fromkeys(found.method for found in findings):
        rows = [found.ease for found in findings if found.method == method]
        if (wasted := sum(ease.degenerate for ease in rows) / len(rows)) > 0.5:
            yield f"{method}: {wasted:.0%} of its tries gave one cluster or only noise."
        bounds = Counter(bound for ease in rows for bound in ease.at_bounds)
        for bound, count in bounds.items():
            if 2 * count >= len(rows):
                where = f" on {count} of {len(rows)} datasets" if len(rows) > 1 else ""
                yield f"{method}: its best tries have {bound}{where}; a wider range may do better."


def trusted_lines(findings: list[Assessment], sign: int) -> Iterator[str]:
    """For each method, the index whose pick scores best on average over the datasets."""
    picks = pd.DataFrame(
        [
            (found.method, selector, sign * curve[-1])
            for found in findings
            for selector, curve in (found.selecting.expected if found.selecting else {}).items()
            if not selector.startswith("labels:")
        ],
        columns=["method", "selector", "gain"],
    )
    if len(picks):
        best = (
            picks.groupby(["method", "selector"], sort=False)
            .gain.mean()
            .groupby(level=0, sort=False)
            .idxmax()
        )
        users: dict[str, list[str]] = {}
        for method, selector in best:
            users.setdefault(selector, []).append(method)
        advice = (f"{selector} for {joined(methods)}" for selector, methods in users.items())
        yield f"Without labels, pick a try by {'; by '.join(advice)}."
