"""A study's tables and assessments, and all that is concluded from them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clustune.analysis.comparison import compare
from clustune.analysis.curves import suite_curves
from clustune.analysis.verdict import decide
from clustune.core.comparison import ALPHA, Comparison, units_needed
from clustune.core.findings import Assessment, Verdict
from clustune.errors import listed
from clustune.experiment.design import Outline
from clustune.report.summary import (
    agreement_lines,
    alarm_lines,
    failure_lines,
    fairness_lines,
    ranking_lines,
    trusted_lines,
    unscored_lines,
)
from clustune.report.verdict import Intervals, cost_lines, verdict_lines
from clustune.report.words import counted, joined, tries
from clustune.storage.tables import combine, table


def comparisons_of(curves: pd.DataFrame, outline: Outline) -> list[Comparison]:
    plan, sign = outline.comparison, outline.metric.sign
    curves = curves[curves.method.isin(plan["methods"])]
    return [compare(curves, plan["units"], t, sign, plan["focal"]) for t in plan["budgets"]]


def _evidence(comparison: Comparison) -> str:
    """Whether the first rank is more than luck."""
    datasets = counted(comparison.units, "independent dataset")
    if len(comparison.ranks) < 2:
        return f"It is the only method compared, on {datasets}."
    needed = units_needed(len(comparison.ranks))
    if not comparison.tested:
        return f"The study has {datasets}, too few to test differences, which takes {needed}."
    rivals = comparison.pairs[comparison.pairs.method == comparison.ranks.index[0]]
    beaten = listed(rivals.other[rivals.significant]) or "no other method"
    return f"It is significantly ahead of {beaten} ({comparison.statement})."


@dataclass(frozen=True)
class Results:
    outline: Outline
    assessments: list[Assessment]
    trials: pd.DataFrame
    curves: pd.DataFrame
    cost_curves: pd.DataFrame
    importance: pd.DataFrame
    agreement: pd.DataFrame
    other_curves: dict[str, pd.DataFrame]  # by the slug of each metric that was not tuned on
    facts: dict[str, dict[str, Any]]  # of each dataset's matrix

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        verdicts = {}
        for name in dict.fromkeys(found.dataset for found in self.assessments):
            everyone = [found for found in self.assessments if found.dataset == name]
            # A gold-k method is told what a user would not know.
            rivals = [
                found for found in everyone if found.method not in self.outline.gold
            ] or everyone
            shares = self.importance[self.importance.dataset == name]
            verdicts[name] = decide(rivals, shares, self.outline.metric.sign)
        return verdicts

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return comparisons_of(self.curves, self.outline)

    @cached_property
    def selection(self) -> pd.DataFrame:
        parts = []
        for found, picks in ((f, f.selecting) for f in self.assessments if f.selecting):
            for selector, curve in picks.expected.items():
                names = {"dataset": found.dataset, "method": found.method, "selector": selector}
                band = {"low": picks.low[selector], "high": picks.high[selector]}
                t = np.arange(len(curve)) + 1
                parts.append(pd.DataFrame({**names, "t": t, "expected": curve, **band}))
        return combine("selection", parts)

    @property
    def tuning(self) -> pd.DataFrame:
        rows = (
            vars(found)
            | asdict(found.ease)
            | {
                "at_bounds": ", ".join(found.ease.at_bounds),
                "best_selector": found.selecting and found.selecting.best_index,
                "labels_needed": found.selecting and found.selecting.labels_needed,
            }
            for found in self.assessments
        )
        return table("tuning", rows)

    @property
    def clusters(self) -> pd.DataFrame:
        rows = [
            (name, row, cluster)
            for name, verdict in self.verdicts.items()
            for row, cluster in zip(
                verdict.leader.pick.rows, verdict.leader.pick.labels, strict=True
            )
        ]
        return pd.DataFrame(rows, columns=["dataset", "row", "cluster"])

    def advice(self, dataset: str) -> list[str]:
        if dataset not in self.verdicts:
            return ["Every trial failed, so there is no verdict."]
        verdict, metric, costs = self.verdicts[dataset], self.outline.metric, self.cost_curves
        lines = verdict_lines(verdict, metric.label, self.outline.max_t, self._intervals(dataset))
        lines[1:1] = self._too_few_trials(self.curves[self.curves.dataset == dataset])
        if verdict.beats_chance is False:
            return lines
        # Without labels the ranking is not by the metric, so another method's score says nothing.
        ranked = verdict.ranked[: 1 if verdict.leader.soundness else None]
        rivals = (costs.dataset == dataset) & costs.method.isin([f.method for f in ranked])
        return lines + cost_lines(costs[rivals], verdict.leader.method, metric, self.outline.max_t)

    def _intervals(self, dataset: str) -> Intervals:
        curves = self.curves[(self.curves.dataset == dataset) & (self.curves.search == "random")]
        ends = curves[curves.t == self.outline.max_t]
        return dict(zip(ends.method, zip(ends.low, ends.high, strict=True), strict=True))

    def rankings(self) -> list[str]:
        """A small table of text for each metric, the tuned one first."""
        tuned, tables = self.outline.metric, []
        for metric in (tuned, *self.outline.others):
            curves = self.curves if metric is tuned else self.other_curves[metric.slug]
            means, used = suite_curves(curves[curves.search == "random"], 0.5)
            tables.append("\n".join(ranking_lines(means, len(used), metric, tuned)))
        return tables

    def overview(self) -> list[str]:
        """The verdict over several datasets."""
        last = self.comparisons[-1]
        if len(self.outline.datasets) < 2 or last.ranks.empty:
            return []
        first, rank = last.ranks.index[0], last.ranks.iloc[0]
        lines = [
            f"{first} ranks first at {tries(last.t)}, with a mean rank of {rank:.2f}.",
            *self._too_few_trials(self.curves),
            _evidence(last),
        ]
        if last.tested and len(own := last.against_each()):
            told = own[own.p_focal < ALPHA]
            ahead, behind = (listed(told.other[told.effect * s > 0]) or "none" for s in (1, -1))
            lines.append(
                f"Tested against each other method alone, {last.focal} is significantly ahead of "
                f"{ahead} and behind {behind}."
            )
        wins = Counter(
            v.leader.method for v in self.verdicts.values() if v.beats_chance is not False
        )
        if wins:
            counts = (f"{method} on {counted(n, 'dataset')}" for method, n in wins.most_common())
            lines.append(f"The recommended method is {joined(counts)}.")
        return [*lines, *trusted_lines(self.assessments, self.outline.metric.sign)]

    def alarms(self) -> list[str]:
        """To be said first."""
        return list(alarm_lines(self.trials))

    def notes(self) -> list[str]:
        return [f"{n}: {'; '.join(f['notes'])}." for n, f in self.facts.items() if f["notes"]]

    def checks(self) -> list[str]:
        missing = sorted(set(self.outline.datasets) - set(self.trials.dataset))
        borrowed = dict.fromkeys(found.method for found in self.assessments if found.borrowed)
        source = f"the baseline {self.outline.baseline}, which ran on the same data"
        return [
            *failure_lines(self.trials),
            *(
                line
                for metric in self.outline.others
                for line in unscored_lines(self.curves, self.other_curves[metric.slug], metric)
            ),
            *([f"Missing: there are no results for {listed(missing)}."] if missing else []),
            *([f"Trials of {listed(borrowed)} come from {source}."] if borrowed else []),
            *fairness_lines(self.assessments),
            *agreement_lines(self.agreement),
        ]

    def _too_few_trials(self, curves: pd.DataFrame) -> Iterator[str]:
        last, max_t = self.outline.banded, self.outline.max_t
        random = curves[curves.search == "random"]
        if ((random.t > last) & (random.high > random.low)).any():
            yield (
                f"The trials are too few for {tries(max_t)}: past {tries(last)}, the figures are "
                f"rough. Raise random.trials to {2 * max_t} or more, or lower random.max_t."
            )
