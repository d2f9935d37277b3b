"""Join a study's findings into what its summary and its page both say."""

from collections import Counter
from functools import cached_property
from typing import Any

import pandas as pd

from clustune.analysis.comparison import Comparison, compare
from clustune.analysis.verdict import Verdict, verdicts
from clustune.errors import listed
from clustune.report.summary import agreement_lines, failure_lines, fairness_lines, trusted_lines
from clustune.report.verdict import snippet, verdict_lines
from clustune.storage import read_json
from clustune.tables import read_table
from clustune.task import Task


class Conclusions:
    def __init__(self, task: Task) -> None:
        self._task, self.settings = task, task.settings
        self.sign = 1 if task.settings["metric"]["maximize"] else -1

    def table(self, name: str) -> pd.DataFrame:
        return read_table(self._task.input(name))

    @cached_property
    def findings(self) -> list[dict[str, Any]]:
        return [found for path in self._task.present("findings") if (found := read_json(path))]

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        return verdicts(self.findings, self.table("importance"), self.sign)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        curves, plan = self.table("curves"), self.settings["comparison"]
        curves = curves[curves.method.isin(plan["methods"])]
        return [compare(curves, plan["units"], t, self.sign) for t in plan["budgets"]]

    def advice(self, dataset: str) -> dict[str, Any]:
        verdict, source = self.verdicts[dataset], self.settings["sources"][dataset]
        method, label = verdict.leader["method"], self.settings["metric"]["label"]
        code = snippet(verdict.leader["best"], self.settings["algorithms"][method], source)
        return {
            "method": method,
            "lines": verdict_lines(verdict, label, self.settings["max_t"]),
            "snippet": "" if verdict.beats_chance is False else code,
        }

    def overview(self) -> list[str]:
        """The verdict over several datasets."""
        last = self.comparisons[-1]
        if len(self.settings["sources"]) < 2 or last.ranks.empty:
            return []
        first = last.ranks.index[0]
        lines = [
            f"{first} ranks first at {last.t} tries, with a mean rank of {last.ranks.iloc[0]:.2f}."
        ]
        rivals = last.pairs[last.pairs.method == first].dropna(subset="p")
        beaten = listed(rivals.other[rivals.significant]) or "no other method"
        lines.append(
            last.statement + (f"; it is significantly ahead of {beaten}." if len(rivals) else ".")
        )
        wins = Counter(
            v.leader["method"] for v in self.verdicts.values() if v.beats_chance is not False
        )
        counts = ", ".join(f"{method} on {count}" for method, count in wins.most_common())
        lines += [f"Recommended: {counts}."] * bool(wins)
        return [*lines, *trusted_lines(self.findings, self.sign)]

    def _borrowed(self) -> list[str]:
        methods = dict.fromkeys(f["method"] for f in self.findings if f.get("borrowed"))
        source = f"the baseline {self.settings['baseline']}, which ran on the same data"
        return [f"Trials of {listed(methods)} come from {source}."] if methods else []

    def checks(self) -> list[str]:
        trials = self.table("trials")
        missing = sorted(self.settings["sources"].keys() - set(trials.dataset))
        return [
            *failure_lines(trials),
            *([f"Missing: {listed(missing)}"] if missing else []),
            *self._borrowed(),
            *fairness_lines(self.findings),
            *agreement_lines(self.table("agreement")),
        ]
