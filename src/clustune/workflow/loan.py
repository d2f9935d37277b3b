"""What a baseline lends on one dataset."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clustune.core.findings import Assessment, Selecting
from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.core.space import Sizes
from clustune.errors import InputError, blame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Loan:
    """It loads the numerical libraries only when it is drawn on, which planning does not do."""

    dataset: str
    methods: list[Method]
    folder: str
    facts: dict[str, Any]  # of the baseline's matrix
    embedded: bool
    columns: dict[str, Any]  # For each of this study's columns of scores, the baseline's.
    with_bayes: bool
    metric: Metric
    max_t: int

    def trials(self, facts: dict[str, Any]) -> list[Any]:
        """All that it has, whatever this study's budgets. `facts` are of this study's matrix."""
        from clustune.storage.tables import COLUMNS

        with blame(self.dataset):
            check_same_data(facts, self.facts, self.embedded)
        rows = self._read("trials")
        rows = rows[(rows.search == "random") | ((rows.search == "bayes") & self.with_bayes)]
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

        selection, tuning = self._read("selection"), self._read("tuning")
        for method in self.methods:
            own = [trial for trial in trials if trial["method"] == method.name]
            space = method.resolve(Sizes(facts["rows"], facts["classes"]))[0]
            if found := assess_scores(own, space, self.metric.sign, self.max_t):
                picks = selection[(selection.method == method.name) & (selection.t <= self.max_t)]
                defaults = tuning.default_score[tuning.method == method.name].dropna()
                yield replace(
                    found,
                    borrowed=Path(self.folder).name,
                    default_score=next(iter(defaults), None),
                    selecting=self._selecting(picks, found),
                )

    def cost_curves(self, assessments: list[Assessment]) -> "pd.DataFrame":
        """Each ends where it reaches the EoM of this study's most tries, if it had more."""
        curves = self._read("cost_curves").assign(timed_elsewhere=True)
        ends = curves.method.map({found.method: found.ease.eom_max_t for found in assessments})
        is_past = self.metric.sign * (curves.eom - ends) > 0
        return curves[is_past.groupby(curves.method).cumsum() <= 1]

    def _selecting(self, picks: "pd.DataFrame", found: Assessment) -> Selecting | None:
        from clustune.experiment.with_labels import selecting_from

        if picks.empty or picks.t.max() < self.max_t:
            return None
        scores = picks.groupby("selector", sort=False)[["expected", "low", "high"]]
        curves = {name: tuple(rows.to_numpy().T) for name, rows in scores}
        return selecting_from(curves, [found.ease.eom_1, found.ease.eom_max_t], self.metric.sign)

    def _read(self, kind: str) -> "pd.DataFrame":
        """Besides the trials, a table may be absent, or be by another metric than this study's."""
        from clustune.storage.tables import read_table, table

        path, names = Path(self.folder, f"{kind}.parquet"), [m.name for m in self.methods]
        if kind != "trials" and not (path.exists() and self.columns["score"] == "score"):
            return table(kind, [])
        return read_table(path, [("dataset", "=", self.dataset), ("method", "in", names)])


def check_same_data(ours: dict[str, Any], theirs: dict[str, Any], embedded: bool) -> None:
    from clustune.core.sameness import difference

    if cause := difference(ours, theirs, embedded):
        raise InputError(
            f"this is not the data that the baseline ran on: {cause}",
            "read it with the keys in the baseline's provenance.json",
            "leave it out",
            "give it another name to run your methods on it",
        )


def _records(rows: "pd.DataFrame") -> list[Any]:
    return rows.astype(object).where(rows.notna(), None).to_dict("records")
