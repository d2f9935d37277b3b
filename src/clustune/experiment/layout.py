"""Decide what each figure and the table show, from a study's settings or by default."""

from itertools import cycle
from typing import Any

from clustune.algorithms import ALGORITHMS, GOLD, PAPER, is_built_in
from clustune.config.study import Study, expand

# Colours are from Okabe and Ito's colour-blind-safe palette, and from Paul Tol's muted one.
_COLORS = {name: algorithm.color for name, algorithm in ALGORITHMS.items() if algorithm.color}
_LABELS = {name: algorithm.label for name, algorithm in ALGORITHMS.items() if algorithm.label}
_SPARE_COLORS = ["#000000", "#56B4E9", "#882255", "#999933", "#332288", "#888888", "#44AA99"]
_PAPER_PANELS = ["wdbc", "first-order-theorem-proving", "ag_news-glove", "ag_news-mpnet"]
_TABLE_COLUMNS = 9


def _running(study: Study) -> list[str]:
    """The methods that run on some dataset: without labels, the gold-k ones do not."""
    names = {method.name for dataset in study.datasets for method in study.methods_for(dataset)}
    return [method.name for method in study.methods if method.name in names]


def gold_twins(study: Study) -> dict[str, str]:
    """The study's gold-k variants, each with the method that tunes the number of clusters."""
    names = {entry.name for entry in study.methods if is_built_in(entry.method())}
    return {gold: tuned for gold, tuned in GOLD.items() if gold in names}


def method_styles(study: Study) -> dict[str, dict[str, Any]]:
    """A method's label and colour. A gold-k variant has its twin's colour, and dashes."""
    gold, figures, styles = gold_twins(study), study.figures, {}
    ours = {e.name: gold.get(e.name, e.name) for e in study.methods if is_built_in(e.method())}
    taken = {_COLORS.get(family) for family in ours.values()}
    spare = cycle([color for color in _SPARE_COLORS if color not in taken])
    for name in _running(study):
        family, label, color = gold.get(name, name), name, None
        if name in ours:
            label = _LABELS.get(family, family.upper()) + " (gold k)" * (name in gold)
            color = _COLORS.get(family)
        color = color or next(spare)
        styles[name] = {
            "name": name,
            "label": figures.labels.get(name, label),
            "color": figures.colors.get(name) or figures.colors.get(family, color),
            "dashed": name in gold,
        }
    return styles


def dataset_titles(study: Study) -> dict[str, list[str]]:
    """A title has two parts where a corpus comes under several encoders."""
    titles = {}
    for dataset in study.datasets:
        if (label := study.figures.labels.get(dataset.name)) is None:
            titles[dataset.name] = dataset.listing.get("title", [dataset.name])
        else:
            titles[dataset.name] = label.split(", ", 1) if dataset.is_text else [label]
    return titles


def tuned_methods(study: Study) -> list[str]:
    """All but the gold-k variants whose tuned twin is there too."""
    names, gold = _running(study), gold_twins(study)
    return [name for name in names if gold.get(name) not in names]


def tuned_styles(study: Study) -> dict[str, dict[str, Any]]:
    styles = method_styles(study)
    return {name: styles[name] for name in tuned_methods(study)}


def comparison_layout(study: Study) -> dict[str, Any]:
    """The encodings of one corpus are not independent, so they share a unit."""
    units = {
        d.name: f"text {d.path or d.listing.get('corpus') or d.openml}"
        if d.is_text
        else f"table {d.name}"
        for d in study.datasets
    }
    budgets = study.comparison.budgets or [1, min(10, study.max_t), study.max_t]
    own = [entry.name for entry in study.methods if not is_built_in(entry.method())]
    focal = study.comparison.method or (own[0] if len(own) == 1 else None)
    methods = list(dict.fromkeys([*tuned_methods(study), *filter(None, [study.comparison.method])]))
    return {"units": units, "budgets": sorted(set(budgets)), "methods": methods, "focal": focal}


def banded_tries(study: Study) -> int:
    """Where the trials are few, bands beyond a tenth of them say nothing and hide the curves."""
    trials = study.random.trials
    return study.max_t if trials >= 2 * study.max_t else max(trials // 10, 1)


def figure_layouts(study: Study, every_method: bool = False) -> dict[str, dict[str, Any]]:
    figures, styles, titles = study.figures, method_styles(study), dataset_titles(study)
    tuned = list(styles) if every_method else tuned_methods(study)
    twins = [
        n
        for gold, twin in gold_twins(study).items()
        if gold in styles
        for n in (twin, gold)
        if n in styles
    ]
    suites = {title: expand(names) for title, names in figures.suites.items()} or _suites(study)
    chosen = expand(figures.panels) or sorted(titles, key=lambda n: n not in _PAPER_PANELS)[:4]
    gold = figures.gold or next(n for n in ("ag_news-glove", *titles) if n in titles)

    def layout(panels: dict[str, list[str]], methods: list[str], **extra: Any) -> dict[str, Any]:
        return {
            "panels": [{"title": title, "datasets": names} for title, names in panels.items()],
            "methods": [styles[name] for name in methods],
            "metric": study.tuned_metric.label,
            "initial": study.bayes.initial,
            "banded": banded_tries(study),
            **extra,
        }

    layouts = {
        "figure1": layout(suites, tuned, suite_band=figures.suite_band),
        "figure2": layout({", ".join(titles[name]): [name] for name in chosen}, tuned),
    }
    if twins:  # Without a gold-k method it would repeat a panel of Figure 2.
        layouts["figure3"] = layout({", ".join(titles[gold]): [gold]}, twins)
    return layouts


def _suites(study: Study) -> dict[str, list[str]]:
    text = [dataset.name for dataset in study.datasets if dataset.is_text]
    generic = [dataset.name for dataset in study.datasets if not dataset.is_text]
    return (
        {"Generic": generic, "NLP": text} if generic and text else {"All datasets": generic + text}
    )


def table_layout(study: Study) -> dict[str, Any]:
    """As in the paper: gold-k variants stand for their twins, and HAC's single knob is left out."""
    styles, titles = method_styles(study), dataset_titles(study)
    methods = [m for m in study.methods if m.name in styles and f"{m.name}-gold" not in styles]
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
