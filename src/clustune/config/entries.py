"""How a study states a dataset and a metric."""

from typing import Any, Literal

from pydantic import Field, ValidationInfo, field_validator, model_validator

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
    plugin,
    study_folder,
)
from clustune.core.metric import METRICS, Metric
from clustune.data.sources import catalogue
from clustune.errors import InputError, suggest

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
    label: str | list[str] | None = None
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

    @field_validator("label")
    @classmethod
    def _labelings(cls, label: str | list[str]) -> str | list[str] | None:
        if isinstance(label, str):
            return label
        if len(set(label)) < len(label):
            raise InputError("a column is listed twice; keep one")
        return label if len(label) > 1 else next(iter(label), None)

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
        if isinstance(self.label, list) and not self.path:
            raise InputError("several labels are columns of a file; give its path too")
        if "clustbench" in self.listing:
            for key in self.model_dump(exclude_defaults=True, exclude={"name", "family"}):
                raise InputError(f"{self.name} is read as it is published; remove {key}")
        if self.labels and not self.path:
            raise InputError("labels belong to a file; give its path too")
        if (self.layer or self.transpose) and not self.path:
            raise InputError("layer and transpose say how to read a file; give its path too")
        return self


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
            self.function = plugin(self.function, info)
        return self

    def metric(self) -> Metric:
        if self.function is None:
            return METRICS[self.name or ""]
        name = self.name or self.function.rpartition(":")[2]
        maximize = self.direction == "maximize"
        return Metric(
            name, name, self.floor or 0.0, None, maximize, self.needs_labels, self.function
        )
