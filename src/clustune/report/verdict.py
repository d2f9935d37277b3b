"""A verdict in words."""

import math
from collections import Counter

import pandas as pd

from clustune.core.findings import Assessment, Ease, Picked, Selecting, Verdict
from clustune.core.metric import Metric
from clustune.report.words import counted, joined, tries

_AHEAD = 0.01  # as a share of the leader's score

Intervals = dict[str, tuple[float, float]]  # by method, for the expected best of all its tries


def verdict_lines(verdict: Verdict, metric: str, max_t: int, intervals: Intervals) -> list[str]:
    """The first line is the headline."""
    leader, ease = verdict.leader, verdict.leader.ease
    lines = _scored(verdict, metric, max_t, intervals)
    if verdict.beats_chance is False:
        return lines
    if verdict.knob and verdict.knob_share:
        lines.append(
            f"The knob that matters most is {verdict.knob} ({verdict.knob_share:.0%} of the "
            f"variance of {metric}); its best tries used {ease.ranges[verdict.knob]}."
        )
    few = ease.hits < 5 and ease.error
    rough = f" (a rough figure: only {ease.hits} came that close)" if few else ""
    lines.append(
        f"It takes {tries(ease.tries_for_best, 'random')} to come within 5% of its "
        f"best random try, {ease.best_score:.3f}, with 90% probability{rough}."
    )
    if listed := leader.portfolio:
        needed = listed.random_tries
        matching = tries(needed) if needed else f"more than {tries(max_t)}"
        lines.append(
            f"Its portfolio of {counted(listed.tries, 'setting')} reaches {listed.score:.3f}; "
            f"random search takes {matching} to match it."
        )
    lines += _selecting(leader.selecting, ease) if leader.selecting else []
    if leader.chance and leader.chance.partly_labelled:
        lines.append(
            "Only the labelled rows chose and scored the tries, so expect less on the rest."
        )
    return lines


def _interval(found: Assessment, max_t: int, intervals: Intervals) -> str:
    """Empty if there is no band. One edge is missing where the metric has no bound."""
    low, high = intervals[found.method]
    if math.isnan(low):
        return "" if math.isnan(high) else f"95% interval up to {high:.3f}"
    if math.isnan(high):
        return f"95% interval from {low:.3f} up"
    if low < high:
        return f"95% interval {low:.3f} to {high:.3f}"
    # Equal scores leave a band no width, though an untried setting may differ.
    flat = max_t > 1 and found.ease.eom_1 == found.ease.eom_max_t
    return "every trial scored the same" if flat else "no sampling error"


def _aside(*remarks: str) -> str:
    return f" ({text})" if (text := "; ".join(filter(None, remarks))) else ""


def _scored(verdict: Verdict, metric: str, max_t: int, intervals: Intervals) -> list[str]:
    leader, *others = verdict.ranked
    if verdict.beats_chance is False:
        return [
            "Nothing beats chance: no method finds these classes.",
            f"The best try of {leader.method} has {metric} {leader.pick.score:.3f}, and "
            "the same search does as well against shuffled labels.",
        ]
    score = leader.ease.eom_max_t
    tied = [found.method for found in verdict.tied]
    lines = [
        f"Use {joined(tied, 'or')}{', which tie' * (len(tied) > 1)}: expect {metric} {score:.3f} "
        f"from the best of {tries(max_t)}{_aside(_interval(leader, max_t, intervals))}."
    ]
    if len(tied) > 1:
        lines.append(f"What follows is of {leader.method}.")
    elif others:
        second = others[0]
        lead = "is more than noise" if verdict.clear_lead else "is within noise, so either will do"
        aside = _aside(f"{second.ease.eom_max_t:.3f}", _interval(second, max_t, intervals))
        lines.append(f"Its lead over {second.method}{aside} {lead}.")
    if metric in ("ARI", "AMI") and score < 0.1:
        lines.append("That is little above chance: the clusters hardly follow the classes.")
    return lines


def gold_lines(gold: list[Assessment], leader: Assessment, sign: int) -> list[str]:
    """Why a method whose curve ends above the winner's did not win."""
    return [
        f"{found.method} does better ({found.ease.eom_max_t:.3f}), but it is told the number of "
        "classes, which you would not know, so it does not compete."
        for found in gold
        if sign * round(found.ease.eom_max_t, 3) > sign * round(leader.ease.eom_max_t, 3)
    ]


def picked_lines(verdict: Verdict, picked: Picked, metric: str) -> list[str]:
    """The verdict without labels. The first line is the headline."""
    clusters, rows = counted(len(picked.firmness), "cluster"), counted(len(picked.rows), "row")
    if not picked.has_structure:
        return [
            "No real structure: these rows look like one cloud, with no clear gap between groups.",
            f"Nothing beats chance. The picker of `clustune cluster` gives {clusters}, but only "
            "to cut the cloud into convenient parts.",
            no_accuracy(metric),
        ]
    counts = (
        f"{n} {'is' if n == 1 else 'are'} {word}" for word, n in Counter(picked.firmness).items()
    )
    lines = [
        f"There are {clusters} in {rows}, by the picker of `clustune cluster`.",
        f"On resampled rows, {joined(counts)}.",
    ]
    if (ari := verdict.leader.ari_with_picker) is not None:
        methods = joined((found.method for found in verdict.tied), "or")
        lines.append(
            f"A try of {methods} finds the same clusters."
            if ari == 1
            else f"The try that comes nearest to them is of {methods}, at ARI {ari:.3f}."
        )
    return [*lines, no_accuracy(metric)]


def no_accuracy(metric: str) -> str:
    return (
        f"Without labels, the methods' scores and ranks are by {metric}, which is no measure of "
        "accuracy and does not choose the clusters. Label a few dozen rows to learn more."
    )


def _selecting(picks: Selecting, ease: Ease) -> list[str]:
    lines = []
    if picks.best_index:
        score, blind = picks.expected[picks.best_index][-1], ease.eom_1
        lines.append(
            f"Without labels, picking a try by {picks.best_index} does best: {score:.3f}, "
            f"against {blind:.3f} for a blind pick."
            if (score - blind) * (ease.eom_max_t - blind) > 0
            else f"Without labels, no index picks a better try than a blind pick ({blind:.3f})."
        )
    if picks.most_labels and picks.labels_needed != 0:
        count = picks.labels_needed or f"more than {picks.most_labels}"
        lines.append(f"It takes {count} labelled rows to recover 90% of what tuning can gain.")
    return lines


def _duration(seconds: float) -> str:
    value, unit = next(
        (seconds / size, unit)
        for size, unit, below in ((1, "s", 100), (60, "min", 6000), (3600, "h", float("inf")))
        if seconds < below
    )
    return f"{float(f'{value:.2g}'):g} {unit}"


def cost_lines(curves: pd.DataFrame, leader: str, metric: Metric, max_t: int) -> list[str]:
    """`curves` are those of the methods that compete on one dataset."""
    if leader not in set(curves.method):
        return []
    gains = metric.sign * curves.pivot(index="seconds", columns="method", values="eom")
    end = gains[leader].last_valid_index()
    verb = "takes" if max_t == 1 else "take"
    line = f"In seconds: {tries(max_t)} of {leader} {verb} about {_duration(end)}"
    if gains.shape[1] == 1:
        return [f"{line}."]
    # Past its last try a method keeps its score, and before its first it has none.
    gains = gains.interpolate("index").loc[:end]
    others, own = gains.drop(columns=leader), gains[leader].fillna(gains.min().min())
    ahead = others.max(axis=1) > own + _AHEAD * abs(own.iloc[-1])
    if not ahead.any():
        return [f"{line}, and no method is ahead of it with less time."]
    budget = ahead[ahead].index[-1]
    rival = others.loc[budget].idxmax()
    ours, theirs = metric.sign * own[budget], metric.sign * others.loc[budget, rival]
    return [
        f"{line}; within {_duration(budget)}, {rival} does better "
        f"({theirs:.3f} against {ours:.3f})."
    ]
