"""A study's results on one page."""

from clustune.analysis.comparison import compare_bayes
from clustune.experiment.labelling import distinct, labelled
from clustune.experiment.results import Results
from clustune.report.comparison import draw_comparisons
from clustune.report.comparison_table import SEARCHES
from clustune.report.cost import with_timing
from clustune.report.diagnostics import selector_styles
from clustune.report.page import as_image, render, series
from clustune.report.scores import Scores
from clustune.report.size import Size
from clustune.report.snippet import best_try_line, snippet
from clustune.report.tuning_table import tuning_table
from clustune.report.words import left_out_lines, p_value

BAND = ["low", "high"]


def study_page(
    study: str,
    results: Results,
    marginals: dict,
    provenance: str,
    styles: dict,
    titles: dict,
    bands: str,
    methods: dict,
    sources: dict,
) -> str:
    outline = results.outline
    # Unless the study labels it, a method keeps the name that the code and the tables use.
    names = distinct({name: outline.labels.get(name, name) for name in methods})
    titles = distinct(titles)
    results = labelled(results, titles, names)
    styles = {names[name]: style | {"label": names[name]} for name, style in styles.items()}
    methods = {names[name]: method for name, method in methods.items()}
    sources = {titles[name]: source for name, source in sources.items()}
    curves, selection = results.curves, results.selection
    costs = with_timing(results.cost_curves)
    elsewhere = costs[costs.timed_elsewhere].groupby("dataset").method.unique()
    data = {
        "metric": outline.metric.label,
        "datasets": [list(pair) for pair in titles.items()],
        "methods": list(styles.values()),
        "bands": bands,
        "banded": outline.banded,
        "notes": {title: facts["notes"] for title, facts in results.facts.items()},
        "searches": list(curves.search.unique()),
        "selectors": selector_styles(list(selection.selector.unique())),
        "verdicts": {
            title: verdict_part(results, title, methods, sources[title])
            for title in results.verdicts
        },
        "curves": series(curves, ["dataset", "method", "search"], ["eom", *BAND]),
        "costs": series(costs, ["dataset", "method"], ["seconds", "eom", *BAND]),
        "elsewhere": {dataset: list(names) for dataset, names in elsewhere.items()},
        "selection": series(selection, ["dataset", "method", "selector"], ["expected", *BAND]),
        "importance": series(results.importance, ["dataset", "method"], ["parameters", "share"]),
        "marginals": {
            titles[dataset]: {names[method]: effects for method, effects in by_method.items()}
            for dataset, by_method in marginals.items()
        },
    }
    bayes = compare_bayes(curves, outline.comparison, outline.metric.sign)
    diagram = draw_comparisons(results.comparisons, styles, outline.metric.label, Size())
    return render(
        data,
        name=study,
        alarms=results.alarms(),
        overview=results.overview(),
        comparisons=[*results.comparisons, *bayes],
        searches=SEARCHES,
        p_value=p_value,
        left_out=left_out_lines(results.comparisons[-1].left_out),
        scores=scores_part(results),
        rankings=results.rankings(),
        diagram=as_image(diagram),
        checks=results.checks() or ["No trial failed."],
        provenance=provenance,
    )


def verdict_part(results: Results, dataset: str, methods: dict, source: dict) -> dict:
    outline, verdict = results.outline, results.verdicts[dataset]
    assessments = [found for found in results.assessments if found.dataset == dataset]
    source = source | results.facts[dataset]
    best_tries = {
        found.method: {
            "line": best_try_line(found, outline.metric.label),
            "code": snippet(found, methods, source, outline.relative_paths),
        }
        for found in assessments
    }
    return {
        "method": verdict.leader.method,
        "lines": results.advice(dataset),
        "bestTries": None if verdict.beats_chance is False else best_tries,
        "tuning": tuning_table(assessments, outline.metric.label, outline.max_t),
    }


def scores_part(results: Results) -> dict:
    """Datasets and methods have their shown names already."""
    outline, plan = results.outline, results.outline.comparison
    datasets, methods = ({n: n for n in names} for names in (outline.datasets, plan["methods"]))
    return Scores(results.curves, outline.metric, plan["budgets"], datasets, methods).for_page()
