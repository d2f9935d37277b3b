"""A study's settings. Every default is the paper's value; docs/config.md describes each key."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from clustune.algorithms import BUILT_IN, DEFAULT_METHODS
from clustune.config.datasets import each_dataset, expand
from clustune.config.entries import DatasetEntry, MetricEntry
from clustune.config.fields import (
    Count,
    ExistingPath,
    Name,
    Names,
    Paths,
    Section,
    Whole,
    as_list,
    is_unset,
    known,
    plugin,
    study_folder,
)
from clustune.config.methods import MethodEntry, step_reference
from clustune.core.method import Method
from clustune.core.metric import METRICS, Metric
from clustune.data.sources import catalogue
from clustune.errors import InputError, suggest
from clustune.steps import STEPS, Step, step_named
from clustune.steps.few_features import are_few
from clustune.storage.folders import read_provenance

_INDICES = ["silhouette", "calinski_harabasz", "davies_bouldin", "dbcv"]


class RandomSearch(Section):
    trials: Annotated[int, Field(ge=1, le=1_000_000)] = 250
    max_t: Annotated[int, Field(ge=1, le=100_000)] | None = None


class BayesSearch(Section):
    seeds: Annotated[int, Field(ge=0, le=1000)] = 5
    initial: Annotated[int, Field(ge=1, le=10_000)] = 10
    steps: Annotated[int, Field(ge=1, le=10_000)] = 50
    seeds_on: dict[str, Annotated[int, Field(ge=1, le=1000)]] = {}  # in place of `seeds`
    model: Literal["lean", "skopt"] | None = Field(default=None, exclude_if=is_unset)


class Portfolio(Section):
    tries: Annotated[int, Field(ge=0, le=10)] = 0


class Importance(Section):
    backend: Literal["forest", "fanova"] = "forest"
    trials: Literal["pooled", "random"] = "pooled"
    pairs: bool = True

    @model_validator(mode="after")
    def _forest_has_pairs(self) -> "Importance":
        if self.backend == "forest" and not self.pairs:
            raise InputError("pairs are left out only with backend: fanova; remove pairs")
        return self

    @property
    def file_stem(self) -> str:
        """Of a dataset's table of shares in the store."""
        return self.backend if self.pairs else f"{self.backend}-main"


class Selection(Section):
    indices: Names = _INDICES
    labels: list[Annotated[int, Field(ge=2)]] = [10, 25, 50, 100, 200]
    rows: Annotated[int, Field(ge=100, le=10_000)] = 1500

    @field_validator("indices")
    @classmethod
    def _known_indices(cls, names: list[str], info: ValidationInfo) -> list[str]:
        return [
            plugin(n, info) if ":" in n else known(n, [*_INDICES, "learnt"], "index") for n in names
        ]


class Comparison(Section):
    budgets: list[Count] = []
    method: str | None = None


class Limits(Section):
    seconds: Annotated[float, Field(gt=0)] = 3600
    memory_mb: Count | None = None


class Network(Section):
    timeout: Count = 60
    retries: Whole = 2
    wait: Whole = 15  # With two retries, this outlasts a server's absence of a minute.
    openml_server: str | None = None
    clustbench_server: str | None = None


class Figures(Section):
    suites: dict[str, Names] = {}
    suite_band: Annotated[float, Field(gt=0, lt=1)] = 0.5
    panels: Names = []
    gold: str | None = None
    marginals: str | None = None
    table: Names = []
    colors: dict[str, str] = {}
    labels: dict[str, Name] = {}
    width: Annotated[float, Field(ge=2, le=20)] | None = None  # inches
    font_size: Annotated[float, Field(ge=4, le=24)] | None = None  # points

    @field_validator("width", mode="before")
    @classmethod
    def _in_inches(cls, width: Any) -> Any:
        if isinstance(width, int | float) and not 2 <= width <= 20:
            raise InputError(f"give it in inches, from 2 to 20, not {width}")
        return width

    @field_validator("colors")
    @classmethod
    def _hexadecimal(cls, colors: dict[str, str]) -> dict[str, str]:
        for color in colors.values():
            if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", color):
                from matplotlib.colors import get_named_colors_mapping

                known(color, get_named_colors_mapping(), "colour")
        return colors


def _each_dataset(entries: Any, info: ValidationInfo) -> Any:
    return list(each_dataset(entries, study_folder(info)))


def _methods_from_names(entries: Any, info: ValidationInfo) -> Any:
    """A name that is no built-in method's may be that of a baseline's."""
    entries = [{"name": e} if isinstance(e, str) else e for e in as_list(entries)]
    lent: dict[str, MethodEntry] = {}
    for provenance in map(read_provenance, info.data.get("baseline", [])):
        for method in provenance["config"]["methods"]:
            lent.setdefault(method["name"], MethodEntry.lent(method, provenance["algorithms"]))

    def found(entry: Any) -> Any:
        if not (lent and isinstance(entry, dict)) or entry.keys() & {"algorithm", "command"}:
            return entry
        if entry.keys() != {"name"}:
            if (name := str(entry.get("name"))) in lent and name not in BUILT_IN:
                raise InputError(f"{name!r} is borrowed as it ran; write only its name")
            return entry
        name = known(str(entry["name"]), [*BUILT_IN, *lent], "method")
        return entry if name in BUILT_IN else lent[name]

    return [*map(found, entries)]


def _metrics_from_names(metrics: Any) -> Any:
    return [
        {"function" if ":" in metric else "name": metric} if isinstance(metric, str) else metric
        for metric in as_list(metrics)
    ]


def _shorthand(read: Callable[..., Any], entry: Any, names: Iterable[str]) -> BeforeValidator:
    """Tells the JSON schema that an entry may be a name, and a list may be its one entry."""
    one = Annotated[str, Field(examples=list(names))] | entry
    return BeforeValidator(read, json_schema_input_type=list[one] | one)  # type: ignore[valid-type]


_Datasets = Annotated[
    list[DatasetEntry],
    Field(min_length=1),
    _shorthand(_each_dataset, DatasetEntry, [*catalogue.SUITES, *catalogue.DATASETS]),
]
_Methods = Annotated[
    list[MethodEntry], Field(min_length=1), _shorthand(_methods_from_names, MethodEntry, BUILT_IN)
]
_Metrics = Annotated[
    list[MetricEntry], Field(min_length=1), _shorthand(_metrics_from_names, MetricEntry, METRICS)
]
_Steps = Annotated[list[Any], _shorthand(as_list, dict[str, int], STEPS)]


class Study(Section):
    name: str
    datasets: _Datasets
    baseline: Paths = []  # before `methods`, which may name its methods
    methods: _Methods = Field(list(DEFAULT_METHODS), validate_default=True)
    preprocess: _Steps = ["standardize", "unit_norm"]
    metric: _Metrics = [MetricEntry(name="ari")]
    seed: Whole = 0
    random: RandomSearch = RandomSearch()
    bayes: BayesSearch = BayesSearch()
    portfolio: Portfolio = Portfolio()
    engine: Literal["fast", "library"] = "fast"
    bands: Literal["pointwise", "simultaneous", "none"] = "pointwise"
    importance: Importance = Importance()
    selection: Selection = Selection()
    comparison: Comparison = Comparison()
    figures: Figures = Figures()
    mirror: ExistingPath | None = None
    network: Network = Network()
    allow_missing: bool = False
    limits: Limits = Limits()
    keep_partitions: bool = True
    relative_paths: bool = False
    fresh: str | bool | None = None

    @property
    def max_t(self) -> int:
        return self.random.max_t or min(50, self.random.trials)

    @property
    def tuned_metric(self) -> Metric:
        return self.metric[0].metric()

    @property
    def other_metrics(self) -> list[Metric]:
        return [entry.metric() for entry in self.metric[1:]]

    @property
    def first_steps(self) -> list[Step]:
        """Those of `preprocess` that change the columns."""
        names = (step if isinstance(step, str) else next(iter(step)) for step in self.preprocess)
        return [step_named(name) for name in names if name != "subsample"]

    def adapts_to(self, dataset: DatasetEntry) -> bool:
        """Whether the defaults give way if this dataset turns out to have few features.

        Embeddings and most of the catalogue's whole tables are known to have more.
        """
        few = "clustbench" in dataset.listing and are_few(dataset.listing["shape"][1])
        whole = not (dataset.path or dataset.openml or dataset.features or dataset.drop or few)
        return not ("preprocess" in self.model_fields_set or dataset.is_text or whole)

    @property
    def bayes_model(self) -> str:
        return self.bayes.model or ("lean" if self.engine == "fast" else "skopt")

    def bayes_seeds(self, dataset: str) -> int:
        return self.bayes.seeds and self.bayes.seeds_on.get(dataset, self.bayes.seeds)

    def methods_for(self, dataset: DatasetEntry) -> list[Method]:
        methods = (entry.method() for entry in self.methods)
        return [method for method in methods if dataset.labelled or not method.needs_classes]

    @field_validator("name")
    @classmethod
    def _folder_name(cls, name: str) -> str:
        if not re.fullmatch(r"\w([\w .+-]{0,80}\w)?", name):
            raise InputError(f"{name!r} cannot name a folder; use letters, digits, - and _")
        return name

    @field_validator("methods")
    @classmethod
    def _with_twins(cls, entries: list[MethodEntry]) -> list[MethodEntry]:
        return [one for e in entries for one in ([e, e.twin()] if e.gold else [e])]

    @field_validator("datasets", "methods")
    @classmethod
    def _distinct(cls, entries: list[Any]) -> list[Any]:
        for name, count in Counter(entry.name for entry in entries).items():
            if count > 1:
                raise InputError(f"{name!r} appears {count} times; give each its own name")
        return entries

    @field_validator("fresh")
    @classmethod
    def _false_is_unset(cls, fresh: str | bool) -> str | bool | None:
        return fresh or None

    @field_validator("metric")
    @classmethod
    def _distinct_metrics(cls, entries: list[MetricEntry]) -> list[MetricEntry]:
        for name, count in Counter(entry.metric().slug for entry in entries).items():
            if count > 1:
                raise InputError(f"{name!r} appears {count} times; give each its own name")
        return entries

    @field_serializer("metric", "baseline", mode="wrap")
    def _one_alone(self, entries: Any, dump: Any) -> Any:
        return dump(entries) if len(entries) > 1 else next(iter(dump(entries)), None)

    @field_validator("preprocess")
    @classmethod
    def _known_steps(cls, steps: list[Any], info: ValidationInfo) -> list[Any]:
        checked: list[Any] = []
        for step in steps:
            sized = isinstance(step, dict) and len(step) == 1
            name, size = next(iter(step.items())) if sized else (step, None)
            name = step_reference(str(name), info, "subsample")
            if sized and not (name == "subsample" or step_named(name).size):
                raise InputError(f"{name} takes no value; write only its name")
            least = 3 if name == "subsample" else 1
            if (sized or name == "subsample") and (type(size) is not int or size < least):
                raise InputError(f"{name} needs a size, as in {{{name}: 50}}")
            checked.append(step if sized else name)
        return checked

    @model_validator(mode="after")
    def _consistent(self) -> "Study":
        if self.max_t > self.random.trials:
            raise InputError("random.max_t exceeds random.trials; lower one or raise the other")
        if max(self.comparison.budgets, default=0) > self.max_t:
            raise InputError(
                f"comparison.budgets: the curves end at {self.max_t}; raise random.max_t"
            )
        for entry in self.methods if "standardize" in self.preprocess else []:
            if first := next((s for s in entry.steps[:1] if s in ("log_normalize", "tfidf")), None):
                raise InputError(
                    f"{entry.name}: {first} takes counts, but preprocess standardizes them before "
                    f"it; set preprocess: [], or move {first} there"
                )
        self._check_labels()
        self._check_names()
        return self

    def _check_labels(self) -> None:
        metrics = [entry.metric() for entry in self.metric]
        chosen = self.methods if "methods" in self.model_fields_set else []
        for dataset in self.datasets:
            if dataset.labelled:
                continue
            if metric := next((m for m in metrics if m.needs_labels), None):
                raise InputError(
                    f"the metric {metric.name} needs labels and {dataset.name!r} has none; "
                    "give it a label, or use an internal metric such as silhouette"
                )
            for entry in chosen:
                if entry.method().needs_classes:
                    raise InputError(
                        f"{entry.name} needs the number of classes and {dataset.name!r} has no "
                        "labels to count; give it a label, or leave the method out"
                    )

    def _check_names(self) -> None:
        figures = self.figures
        datasets = [dataset.name for dataset in self.datasets]
        methods = [method.name for method in self.methods]
        members = [name for names in figures.suites.values() for name in names]
        for key, names, valid in (
            ("bayes.seeds_on", self.bayes.seeds_on, datasets),
            ("figures.suites", expand(members), datasets),
            ("figures.panels", expand(figures.panels), datasets),
            ("figures.table", expand(figures.table), datasets),
            ("figures.gold", [figures.gold] if figures.gold else [], datasets),
            ("figures.marginals", [figures.marginals] if figures.marginals else [], datasets),
            (
                "comparison.method",
                [self.comparison.method] if self.comparison.method else [],
                methods,
            ),
            ("figures.colors", figures.colors, methods),
            ("figures.labels", figures.labels, datasets + methods),
        ):
            for name in names:
                if name not in valid:
                    hint = suggest(name, valid)
                    raise InputError(f"{key}: {name!r} is not in this study; {hint}")
