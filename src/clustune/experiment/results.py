"""A study's tables and assessments, and all that is concluded from them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clustune.analysis.comparison import compare
from clustune.analysis.curves import gaps, suite_curves
from clustune.analysis.verdict import decide
from clustune.core.comparison import Comparison
from clustune.core.findings import Assessment, Picked, Verdict
from clustune.errors import listed
from clustune.experiment.design import Outline
from clustune.report.summary import (
    agreement_lines,
    alarm_lines,
    evidence_lines,
    failure_lines,
    fairness_lines,
    rank_lines,
    ranking_lines,
    recommendation_lines,
    trusted_lines,
    unscored_lines,
)
from clustune.report.verdict import (
    Intervals,
    cost_lines,
    gold_lines,
    no_accuracy,
    picked_lines,
    verdict_lines,
)
from clustune.report.words import grouped_loans, left_out_lines, tries
from clustune.storage.tables import combine, table


def comparisons_of(curves: pd.DataFrame, outline: Outline) -> list[Comparison]:
    plan, sign = outline.comparison, outline.metric.sign
    curves = curves[curves.method.isin(plan["methods"])]
    return [compare(curves, plan["units"], t, sign, plan["focal"]) for t in plan["budgets"]]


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
    picked: dict[str, Picked]  # for each dataset without labels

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
            verdicts[name] = decide(rivals, shares, self.outline.metric.sign, self.picked.get(name))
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
        answers = {name: v.picked or v.leader.pick for name, v in self.verdicts.items()}
        rows = [
            (name, row, cluster)
            for name, answer in answers.items()
            for row, cluster in zip(answer.rows, answer.labels, strict=True)
        ]
        return pd.DataFrame(rows, columns=["dataset", "row", "cluster"])

    def advice(self, dataset: str) -> list[str]:
        if dataset not in self.verdicts:
            return ["Every trial failed, so there is no verdict."]
        verdict, metric, costs = self.verdicts[dataset], self.outline.metric, self.cost_curves
        if verdict.picked:
            return picked_lines(verdict, verdict.picked, metric.label)
        lines = verdict_lines(verdict, metric.label, self.outline.max_t, self._intervals(dataset))
        lines[1:1] = self._too_few_trials(self.curves[self.curves.dataset == dataset])
        if verdict.beats_chance is False:
            return lines
        others = [f for f in self.assessments if f.dataset == dataset and f not in verdict.ranked]
        lines += gold_lines(others, verdict.leader, metric.sign)
        rivals = (costs.dataset == dataset) & costs.method.isin([f.method for f in verdict.ranked])
        rivals &= ~costs.timed_elsewhere  # Another machine's seconds settle nothing.
        return lines + cost_lines(costs[rivals], verdict.leader.method, metric, self.outline.max_t)

    def _intervals(self, dataset: str) -> Intervals:
        curves = self.curves[(self.curves.dataset == dataset) & (self.curves.search == "random")]
        ends = curves[curves.t == self.outline.max_t]
        return dict(zip(ends.method, zip(ends.low, ends.high, strict=True), strict=True))

    def rankings(self) -> list[str]:
        """A small table of text for each metric, the tuned one first."""
        tuned, tables, families = self.outline.metric, [], self.outline.comparison["families"]
        for metric in (tuned, *self.outline.others):
            curves = self.curves if metric is tuned else self.other_curves[metric.slug]
            means, used = suite_curves(curves[curves.search == "random"], 0.5, families)
            left_out = left_out_lines(gaps(curves, self.outline.datasets)) if used else []
            tables.append("\n".join([*ranking_lines(means, len(used), metric, tuned), *left_out]))
        return tables

    def overview(self) -> list[str]:
        """The verdict over several datasets."""
        last, datasets = self.comparisons[-1], len(self.outline.datasets)
        if datasets < 2 or self.curves.empty:
            return []
        return [
            *rank_lines(last, datasets, self.outline.gold),
            *([no_accuracy(self.outline.metric.label)] if self.picked else []),
            *self._too_few_trials(self.curves),
            *evidence_lines(last),
            *recommendation_lines(list(self.verdicts.values())),
            *trusted_lines(self.assessments, self.outline.metric.sign),
        ]

    def alarms(self) -> list[str]:
        """To be said first."""
        return list(alarm_lines(self.trials))

    def notes(self) -> list[str]:
        return [f"{n}: {'; '.join(f['notes'])}." for n, f in self.facts.items() if f["notes"]]

    def checks(self) -> list[str]:
        missing = sorted(set(self.outline.datasets) - set(self.trials.dataset))
        loans = [(f.borrowed, f.method, f.dataset) for f in self.assessments if f.borrowed]
        return [
            *failure_lines(self.trials),
            *(
                line
                for metric in self.outline.others
                for line in unscored_lines(self.curves, self.other_curves[metric.slug], metric)
            ),
            *([f"Missing: there are no results for {listed(missing)}."] if missing else []),
            *(
                f"Trials of {listed(methods)}{where} come from the baseline {baseline}, "
                "on the same data, and were timed there."
                for baseline, methods, where in grouped_loans(loans, len(self.outline.datasets))
            ),
            *fairness_lines(self.assessments),
            *agreement_lines(self.agreement),
        ]

    def _too_few_trials(self, curves: pd.DataFrame) -> Iterator[str]:
        last, max_t = self.outline.banded, self.outline.max_t
        random = curves[curves.search == "random"]
        if ((random.t > last) & (random.eom > random.low)).any():
            yield (
                f"The trials are too few for {tries(max_t)}: past {tries(last)}, the figures are "
                f"rough. Raise random.trials to {2 * max_t} or more, or lower random.max_t."
            )
