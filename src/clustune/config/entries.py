"""How a study states a dataset, a method and a metric."""

from collections import Counter
from typing import Any, Literal

from pydantic import Field, JsonValue, ValidationInfo, field_validator, model_validator

from clustune.algorithms import BUILT_IN, GOLD
from clustune.config.fields import (
    Count,
    ExistingPath,
    Name,
    Names,
    Section,
    as_list,
    existing,
    is_unset,
    known,
    study_folder,
)
from clustune.core.method import Method
from clustune.core.metric import METRICS, Metric
from clustune.core.plugins import anchor
from clustune.core.space import check_space
from clustune.data.sources import catalogue
from clustune.errors import InputError, suggest
from clustune.steps import STEPS, step_named

Codes = list[int | float | str]


def _as_codes(given: Any) -> Codes:
    codes = as_list(given)
    for code in codes:
        if type(code) not in (int, float, str):
            raise InputError(f"{code!r} is no number or word; write [98], or {{'Q*': [98, none]}}")
    return codes


class DatasetEntry(Section):
    name: Name
    path: ExistingPath | None = None
    openml: Count | None = None
    revision: str | None = None
    label: str | None = None
    labels: ExistingPath | None = None
    partial_labels: bool = False
    features: Names = []
    drop: Names = []
    text: Names = []
    encoder: str | None = None
    categories: Names = []
    categorical: Literal["one_hot", "codes"] | None = None
    missing: Literal["refuse", "impute", "drop"] = "refuse"
    header: bool | list[str] | None = None
    decimal: str | dict[str, str] | None = None
    sheet: str | None = None
    layer: str | None = None
    transpose: bool = False
    totals: Literal["refuse", "drop", "keep"] = "refuse"
    missing_labels: Names = []
    # Left out where they are not set: the store's paths end in a digest of the entry.
    dates: Literal["day-first", "month-first"] | None = Field(default=None, exclude_if=is_unset)
    missing_codes: Codes | dict[str, Codes] = Field([], exclude_if=is_unset)
    family: Name | None = Field(default=None, exclude_if=is_unset)

    @property
    def listing(self) -> dict[str, Any]:
        """Where to fetch it from, if it is not a file."""
        if self.openml:
            return {"openml": self.openml}
        return {} if self.path else catalogue.DATASETS[self.name]

    @property
    def labelled(self) -> bool:
        return bool(self.label or self.labels or self.listing)

    @property
    def is_text(self) -> bool:
        return bool(self.text) or "corpus" in self.listing

    @field_validator("decimal")
    @classmethod
    def _marks(cls, decimal: str | dict[str, str]) -> str | dict[str, str]:
        for mark in decimal.values() if isinstance(decimal, dict) else [decimal]:
            known(mark, [".", ","], "value")
        return decimal

    @field_validator("missing_codes", mode="before")
    @classmethod
    def _lists_of_codes(cls, given: Any) -> Codes | dict[str, Codes]:
        if isinstance(given, dict):
            return {str(column): _as_codes(codes) for column, codes in given.items()}
        return _as_codes(given)

    @field_validator("encoder")
    @classmethod
    def _local_encoder(cls, encoder: str, info: ValidationInfo) -> str:
        local = encoder.startswith((".", "/", "~")) or (study_folder(info) / encoder).is_dir()
        return existing(encoder, info) if local else encoder

    @model_validator(mode="after")
    def _has_source(self) -> "DatasetEntry":
        if self.path and self.openml:
            raise InputError("give either path or openml, not both")
        if not (self.path or self.openml or self.name in catalogue.DATASETS):
            hint = suggest(self.name, [*catalogue.DATASETS, *catalogue.SUITES])
            raise InputError(f"{self.name!r} has no path and is not in the catalogue; {hint}")
        if self.is_text != bool(self.encoder or self.listing.get("encoder")):
            raise InputError("text and encoder go together; name both, such as all-MiniLM-L6-v2")
        if self.text and self.openml and not self.label:
            raise InputError("text from OpenML needs its label column named; add label")
        if self.revision and "corpus" not in self.listing:
            raise InputError("revision pins one of the catalogue's corpora; remove it here")
        if self.labels and not self.path:
            raise InputError("labels belong to a file; give its path too")
        if (self.layer or self.transpose) and not self.path:
            raise InputError("layer and transpose say how to read a file; give its path too")
        return self


def step_reference(name: str, info: ValidationInfo, *others: str) -> str:
    if ":" in name or "." in name:
        return anchor(name, study_folder(info))
    return known(name, [*STEPS, *others], "step")


class MethodEntry(Section):
    name: Name
    algorithm: str | None = None
    space: dict[str, JsonValue] = {}
    fixed: dict[str, JsonValue] = {}
    # Left out where there are none: baselines match on a method as provenance has it.
    steps: Names = Field([], exclude_if=is_unset)
    fresh: str | None = Field(default=None, exclude_if=is_unset)

    @field_validator("steps")
    @classmethod
    def _known_steps(cls, steps: list[str], info: ValidationInfo) -> list[str]:
        steps = [step_reference(step, info) for step in steps]
        for name, count in Counter(step_named(step).name for step in steps).items():
            if count > 1:
                raise InputError(f"{name} appears {count} times; move one to preprocess")
        return steps

    @model_validator(mode="after")
    def _complete(self, info: ValidationInfo) -> "MethodEntry":
        for name in self.space.keys() & self.fixed.keys():
            raise InputError(f"{name!r} is under both space and fixed; keep one")
        if self.algorithm is None:
            base = BUILT_IN[known(self.name, BUILT_IN, "method")]
            self._build_on(base)
            self.space = {k: v for k, v in base.space.items() if k not in self.fixed} | self.space
            self.fixed = {k: v for k, v in base.fixed.items() if k not in self.space} | self.fixed
        elif ":" in self.algorithm or "." in self.algorithm:
            self.algorithm = anchor(self.algorithm, study_folder(info))
        else:
            self._build_on(
                BUILT_IN[known(self.algorithm, [n for n in BUILT_IN if n not in GOLD], "algorithm")]
            )
        check_space(self.space)
        return self

    def _build_on(self, base: Method) -> None:
        self.algorithm = base.algorithm
        self.steps = self.steps + [step for step in base.steps if step not in self.steps]

    def method(self) -> Method:
        assert self.algorithm
        return Method(self.name, self.algorithm, self.space, self.fixed, self.steps)


class MetricEntry(Section):
    name: Name | None = None
    function: str | None = None
    needs_labels: bool = True
    direction: Literal["maximize", "minimize"] = "maximize"
    floor: float | None = None

    @model_validator(mode="after")
    def _complete(self, info: ValidationInfo) -> "MetricEntry":
        if self.function is None:
            known(self.name or "", METRICS, "metric")
            if self.model_fields_set != {"name"}:
                raise InputError("a built-in metric takes no settings; write only its name")
        elif self.direction == "minimize" and self.floor is None:
            raise InputError("a metric to minimize needs a floor: the score of a failed trial")
        else:
            self.function = anchor(self.function, study_folder(info))
        return self

    def metric(self) -> Metric:
        if self.function is None:
            return METRICS[self.name or ""]
        name = self.name or self.function.rpartition(":")[2]
        maximize = self.direction == "maximize"
        return Metric(
            name, name, self.floor or 0.0, None, maximize, self.needs_labels, self.function
        )
