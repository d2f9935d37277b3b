"""How many tries with labels one call of `clustune cluster`, without them, is worth."""

from pathlib import Path

import pandas as pd
from curves import SUITES, TUNED, eom, is_in, tries_to_reach
from shared import NEWER, T, results, study_named

from clustune.analysis.curves import suite_curves
from clustune.experiment.layout import figure_layouts
from clustune.report.figures import draw, save

_CALL = {"name": "call", "label": "clustune cluster", "color": "black", "dashed": True}


def _scores(suite: str) -> pd.Series:
    scores = results("one_call").set_index("dataset").score
    return scores[[is_in(suite, dataset) for dataset in scores.index]]


def _mean_curves(search: str, suite: str) -> pd.DataFrame:
    """A row per method, and a column per number of tries."""

    def means(t: int) -> pd.Series:
        paper, today = eom(search, t, suite), eom(search, t, suite, "today")
        return pd.concat([paper[TUNED].mean(), today[NEWER].mean()])

    return pd.DataFrame({t: means(t) for t in range(1, T + 1)})


def facts() -> dict[str, object]:
    searches = {"random": "random", "Bayesian": "bayes_total"}
    scores = {suite: _scores(suite).mean() for suite in SUITES}
    tries = {
        f"{suite.capitalize()}, {title}": tries_to_reach(_mean_curves(search, suite), scores[suite])
        for suite in SUITES
        for title, search in searches.items()
    }
    return {"scores": scores, "tries": pd.DataFrame(tries)}


def draw_on_figure1(path: Path) -> None:
    layout = figure_layouts(study_named("reproduction"))["figure1"]
    curves, panels = results("curves").query("method in @TUNED"), []
    for suite, panel in zip(SUITES, layout["panels"], strict=True):
        rows = curves[curves.dataset.isin(panel["datasets"])]
        means = suite_curves(rows, layout["suite_band"])[0]
        points = means[["search", "t"]].drop_duplicates()
        panels.append(pd.concat([means, points.assign(method="call", eom=_scores(suite).mean())]))
    layout["methods"] += [_CALL]
    layout["notes"] = ["The dashed line is one call without labels; the others pick by all labels."]
    save(draw(layout, panels), [path])
