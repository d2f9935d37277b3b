"""Decide what each figure and the table show, from a study's settings or by default."""

from itertools import cycle
from typing import Any

from clustune.algorithms import ALGORITHMS, GOLD, PAPER, is_built_in
from clustune.config.datasets import expand
from clustune.config.entries import DatasetEntry
from clustune.config.study import Study
from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.data.sources.catalogue import FAMILIES
from clustune.report.size import MARKERS

# Colours are from Okabe and Ito's colour-blind-safe palette, and from Paul Tol's muted one.
_COLORS = {name: algorithm.color for name, algorithm in ALGORITHMS.items() if algorithm.color}
_LABELS = {name: algorithm.label for name, algorithm in ALGORITHMS.items() if algorithm.label}
_SPARE_COLORS = ["#000000", "#56B4E9", "#882255", "#999933", "#332288", "#888888", "#44AA99"]
_SPARE_COLORS += ["#AA4499", "#117733", "#CC6677", "#DDCC77"]
_PAPER_PANELS = ["wdbc", "first-order-theorem-proving", "ag_news-glove", "ag_news-mpnet"]
_TABLE_COLUMNS = 9


def _running(study: Study) -> list[str]:
    """The methods that run on some dataset: without labels, the gold-k ones do not."""
    names = {method.name for dataset in study.datasets for method in study.methods_for(dataset)}
    return [method.name for method in study.methods if method.name in names]


def gold_twins(study: Study) -> dict[str, str | None]:
    """Each method that is told the number of classes, and the study's twin of it that is not."""
    methods = [entry.method() for entry in study.methods]
    tuned = [method for method in methods if not method.needs_classes]
    return {method.name: _twin(method, tuned) for method in methods if method.needs_classes}


def _twin(gold: Method, tuned: list[Method]) -> str | None:
    """By name, as genie is for genie-gold; or else one that runs the same code."""
    twins = [method for method in tuned if f"{method.name}-gold" == gold.name]
    if gold.name not in GOLD:
        twins += [m for m in tuned if (m.algorithm, m.steps) == (gold.algorithm, gold.steps)]
    return twins[0].name if twins else None


def method_styles(study: Study) -> dict[str, dict[str, Any]]:
    """A gold method has dashes, and genie-gold has genie's colour and marker."""
    gold, figures, styles = gold_twins(study), study.figures, {}
    built_in = {entry.name for entry in study.methods if is_built_in(entry.method())}
    families = {n: n.removesuffix("-gold") if n in gold else n for n in _running(study)}
    colors = {f: _COLORS[f] for name, f in families.items() if name in built_in and f in _COLORS}
    spare = cycle([color for color in _SPARE_COLORS if color not in colors.values()])
    if (focal := families.get(_focal(study) or "")) and focal not in colors:
        colors[focal] = next(spare)  # black, which stands out
    markers = dict(zip(dict.fromkeys(families.values()), cycle(MARKERS)))
    for name, family in families.items():
        label = _LABELS.get(family, family.upper()) if name in built_in else name
        if name in gold and not label.endswith("-gold"):
            label += " (gold k)"
        if family not in colors:
            colors[family] = next(spare)
        styles[name] = {
            "name": name,
            "label": figures.labels.get(name, label),
            "color": figures.colors.get(name) or figures.colors.get(family, colors[family]),
            "dashed": name in gold,
            "marker": markers[family],
        }
    return styles


def printed_size(study: Study) -> dict[str, float]:
    """What the study sets of a `Size`."""
    return study.figures.model_dump(include={"width", "font_size"}, exclude_none=True)


def dataset_titles(study: Study) -> dict[str, list[str]]:
    """A title has two parts where a corpus comes under several encoders."""
    titles = {}
    for dataset in study.datasets:
        if (label := study.figures.labels.get(dataset.name)) is None:
            titles[dataset.name] = dataset.listing.get("title", [dataset.name])
        else:
            titles[dataset.name] = label.split(", ", 1) if dataset.is_text else [label]
    return titles


def whole_titles(study: Study) -> dict[str, str]:
    return {name: ", ".join(parts) for name, parts in dataset_titles(study).items()}


def tuned_methods(study: Study) -> list[str]:
    """All but the gold-k variants whose tuned twin is there too."""
    names, gold = _running(study), gold_twins(study)
    return [name for name in names if gold.get(name) not in names]


def tuned_styles(study: Study) -> dict[str, dict[str, Any]]:
    styles = method_styles(study)
    return {name: styles[name] for name in tuned_methods(study)}


def _family(dataset: DatasetEntry) -> str:
    if dataset.family:
        return f"family {dataset.family}"
    if dataset.name in FAMILIES and not (dataset.path or dataset.openml):
        return f"catalogue {FAMILIES[dataset.name]}"
    if dataset.is_text:  # The encodings of one corpus are a family.
        return f"text {dataset.path or dataset.listing.get('corpus') or dataset.openml}"
    return f"table {dataset.name}"


def _given_families(study: Study) -> dict[str, str]:
    """A suite's mean counts these once too. As in the paper, it counts each other dataset."""
    return {dataset.name: _family(dataset) for dataset in study.datasets if dataset.family}


def _focal(study: Study) -> str | None:
    """The method that the study names, or else its only own one."""
    tuned = tuned_methods(study)
    described = [entry for entry in study.methods if entry.name in tuned and not entry.is_lent]
    own = [entry.name for entry in described if not is_built_in(entry.method())]
    return study.comparison.method or (own[0] if len(own) == 1 else None)


def comparison_layout(study: Study) -> dict[str, Any]:
    """The datasets of a family are not independent, so they share a unit."""
    units = {dataset.name: _family(dataset) for dataset in study.datasets}
    budgets = study.comparison.budgets or [1, min(10, study.max_t), study.max_t]
    methods = list(dict.fromkeys([*tuned_methods(study), *filter(None, [study.comparison.method])]))
    return {
        "families": _given_families(study),
        "units": units,
        "budgets": sorted(set(budgets)),
        "methods": methods,
        "focal": _focal(study),
    }


def compared_styles(study: Study) -> dict[str, dict[str, Any]]:
    styles = method_styles(study)
    return {name: styles[name] for name in comparison_layout(study)["methods"] if name in styles}


def banded_tries(study: Study) -> int:
    """Where the trials are few, bands beyond a tenth of them say nothing and hide the curves."""
    trials = study.random.trials
    return study.max_t if trials >= 2 * study.max_t else max(trials // 10, 1)


def figure_layouts(
    study: Study, other: Metric | None = None, every_method: bool = False
) -> dict[str, dict[str, Any]]:
    """By the metric that is tuned on, or by another."""
    figures, styles, titles = study.figures, method_styles(study), whole_titles(study)
    tuned = list(styles) if every_method else tuned_methods(study)
    pairs = [(twin, gold) for gold, twin in gold_twins(study).items() if gold in styles]
    twins = list(dict.fromkeys(name for pair in pairs for name in pair if name))
    suites = {title: expand(names) for title, names in figures.suites.items()} or _suites(study)
    chosen = expand(figures.panels) or sorted(titles, key=lambda n: n not in _PAPER_PANELS)[:4]
    gold = figures.gold or next(n for n in ("ag_news-glove", *titles) if n in titles)

    def layout(panels: dict[str, list[str]], methods: list[str], **extra: Any) -> dict[str, Any]:
        return {
            "panels": [{"title": title, "datasets": names} for title, names in panels.items()],
            "methods": [styles[name] for name in methods],
            "metric": study.tuned_metric.label,
            "initial": study.bayes.initial,
            "bands": study.bands,
            "size": printed_size(study),
            "banded": banded_tries(study),
            **({"axis": f"{other.label} at the best {study.tuned_metric.label}"} if other else {}),
            **extra,
        }

    layouts = {
        "figure1": layout(
            suites, tuned, suite_band=figures.suite_band, families=_given_families(study)
        ),
        "figure2": layout({titles[name]: [name] for name in chosen}, tuned),
    }
    if twins:  # Without a gold-k method it would repeat a panel of Figure 2.
        layouts["figure3"] = layout({titles[gold]: [gold]}, twins)
    return layouts


def _suites(study: Study) -> dict[str, list[str]]:
    text = [dataset.name for dataset in study.datasets if dataset.is_text]
    generic = [dataset.name for dataset in study.datasets if not dataset.is_text]
    return (
        {"Generic": generic, "NLP": text} if generic and text else {"All datasets": generic + text}
    )


def table_layout(study: Study) -> dict[str, Any]:
    """As in the paper, a built-in gold method replaces its twin, and HAC's one knob is left out."""
    styles, titles, twins = method_styles(study), dataset_titles(study), gold_twins(study)
    methods = [m for m in study.methods if m.name in styles]
    replaced = {twins.get(m.name) for m in methods if m.name in GOLD and is_built_in(m.method())}
    methods = [m for m in methods if m.name not in replaced]
    methods = [m for m in methods if m.name != "hac-gold"] or methods
    methods.sort(key=lambda m: (*PAPER, m.algorithm).index(m.algorithm))
    corpora = [name for name, title in titles.items() if len(title) > 1]
    columns = expand(study.figures.table) or (
        list(titles) if len(titles) <= _TABLE_COLUMNS else (corpora or [*titles])[:_TABLE_COLUMNS]
    )
    return {
        "metric": study.tuned_metric.label,
        "datasets": [{"name": name, "title": titles[name]} for name in columns],
        "methods": [
            {
                "name": m.name,
                "label": styles[m.name]["label"],
                "parameters": sorted(m.space),
                "built_in": m.algorithm in PAPER and not m.steps,
            }
            for m in methods
        ],
    }
