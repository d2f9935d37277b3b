"""What a baseline lends on one dataset."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from clustune.core.findings import Assessment
from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.core.space import Sizes
from clustune.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Loan:
    """It loads the numerical libraries only when it is drawn on, which planning does not do."""

    dataset: str
    methods: list[Method]
    table: str
    facts: dict[str, Any]  # of the baseline's matrix
    embedded: bool
    columns: dict[str, Any]  # For each of this study's columns of scores, the baseline's.
    random_trials: int
    seeds: int
    metric: Metric
    max_t: int

    def trials(self, facts: dict[str, Any]) -> list[Any]:
        """`facts` are those of this study's matrix."""
        from clustune.core.sameness import difference
        from clustune.storage.tables import COLUMNS, read_table

        if cause := difference(facts, self.facts, self.embedded):
            raise InputError(
                f"{self.dataset} is not the data that the baseline ran on: {cause}; "
                "leave it out, or give it another name to run every method on it"
            )
        names = [method.name for method in self.methods]
        rows = read_table(self.table, [("dataset", "=", self.dataset), ("method", "in", names)])
        random = (rows.search == "random") & (rows.trial < self.random_trials)
        rows = rows[random | ((rows.search == "bayes") & (rows.seed < self.seeds))]
        scores = rows[list(self.columns.values())].set_axis(list(self.columns), axis=1)
        if scores.score.isna().any():
            raise InputError(
                f"some of the baseline's trials on {self.dataset} have no {self.metric.label}; "
                "put the metric that it was tuned on first"
            )
        trials = _records(rows[list(COLUMNS["trials"])].assign(score=scores.score))
        for trial, others in zip(trials, _records(scores), strict=True):
            trial["others"] = {name: score for name, score in others.items() if name != "score"}
        return trials

    def assessments(self, trials: list[Any], facts: dict[str, Any]) -> Iterator[Assessment]:
        from clustune.experiment.assessment import assess_scores

        for method in self.methods:
            own = [trial for trial in trials if trial["method"] == method.name]
            space = method.resolve(Sizes(facts["rows"], facts["classes"]))[0]
            if found := assess_scores(own, space, self.metric.sign, self.max_t):
                yield replace(found, borrowed=True)


def _records(rows: "pd.DataFrame") -> list[Any]:
    return rows.astype(object).where(rows.notna(), None).to_dict("records")
