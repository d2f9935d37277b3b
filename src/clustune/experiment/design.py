"""The slices of a study that its experiments and its conclusions depend on."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from clustune.algorithms import code_identity
from clustune.config.study import Study
from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.experiment.layout import banded_tries, comparison_layout, gold_twins
from clustune.steps import step_named


@dataclass(frozen=True)
class Design:
    """How one method is tried, on any dataset."""

    method: Method
    metric: Metric
    seed: int
    engine: str
    keep_partitions: bool
    others: list[Metric] = field(default_factory=list)  # scored, but not tuned on

    @classmethod
    def of(cls, study: Study, method: Method) -> "Design":
        how = study.seed, study.engine, study.keep_partitions
        return cls(method, study.tuned_metric, *how, study.other_metrics)

    def scoring(self) -> list[dict[str, Any]]:
        return [metric.identity() for metric in (self.metric, *self.others)]

    def identity(self) -> dict[str, Any]:
        """All that decides what a setting makes of a matrix."""
        found = code_identity(self.method)
        steps = [step_named(step).identity() for step in self.method.steps]
        return (
            found | {"steps": steps, "seed": self.seed, "engine": self.engine} if steps else found
        )


class Outline(NamedTuple):
    """What a study's conclusions need besides its tables. Snakemake sees a change to a tuple."""

    metric: Metric
    others: list[Metric]
    max_t: int
    datasets: list[str]
    comparison: dict[str, Any]
    banded: int
    gold: list[str]  # the methods that are told the number of classes
    unusual: str  # the characters in the figures' names that a font may lack
    labels: dict[str, str]  # the study's own, for methods and datasets
    relative_paths: bool

    @classmethod
    def of(cls, study: Study, other: Metric | None = None) -> "Outline":
        """By the metric that is tuned on, or by another."""
        metric = study.tuned_metric
        if other:
            metric = replace(other, label=f"{other.label} (tuned on {metric.label})")
        names = [dataset.name for dataset in study.datasets]
        shown = (study.figures.labels.get(n, n) for n in (*names, *(m.name for m in study.methods)))
        return cls(
            metric=metric,
            others=study.other_metrics,
            max_t=study.max_t,
            datasets=names,
            comparison=comparison_layout(study),
            gold=list(gold_twins(study)),
            banded=banded_tries(study),
            unusual="".join(sorted({c for name in shown for c in name if not c.isascii()})),
            labels=study.figures.labels,
            relative_paths=study.relative_paths,
        )
