"""The methods in use today beside the paper's five, by tries and by seconds."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from curves import TUNED, eom, main_effects
from shared import NEWER, T, by_family, family, results, study_named

from clustune.analysis.comparison import compare
from clustune.analysis.tuning import near_best
from clustune.experiment.layout import method_styles
from clustune.report.figures import canvas, draw_footer, line_style, log_x_axis, save
from clustune.storage.files import read_json
from clustune.storage.places import RESULTS

_METHODS = [*TUNED, *NEWER]
_SECONDS = 10 ** (np.arange(-16, 21) / 8)  # the cost curves' own grid


@cache
def by_tries(search: str = "random") -> pd.DataFrame:
    """The mean over families: a row per method, and a column per number of tries."""
    means = {t: by_family(eom(search, t, study="today")).mean() for t in range(1, T + 1)}
    return pd.DataFrame(means).loc[_METHODS]


@cache
def by_seconds() -> pd.DataFrame:
    """Likewise per budget. A curve keeps its last value, that of about T tries."""
    curves = {
        key: np.interp(_SECONDS * (1 + 1e-9), rows.seconds, rows.eom, left=0)
        for key, rows in results("cost_curves", "today").groupby(["dataset", "method"])
    }
    frame = pd.DataFrame(curves, _SECONDS).T.rename_axis(["dataset", "method"])
    return frame.groupby("method").apply(lambda rows: by_family(rows.droplevel("method")).mean())


def _knob(method: str) -> str:
    means = by_family(main_effects(method, study="today")).mean()
    return f"`{means.idxmax()}`, {means.max():.0%}"


def _ease() -> pd.DataFrame:
    tries = by_tries()
    columns = {
        "One try keeps": (tries[1] / tries[T]).map("{:.0%}".format),
        "Tries to 95%": tries.apply(lambda row: near_best(row.to_numpy()).argmax() + 1, axis=1),
        "Bayesian search adds": by_tries("bayes_total")[T] - tries[T],
        "What matters most": pd.Series({method: _knob(method) for method in _METHODS}),
    }
    return pd.DataFrame(columns, _METHODS)


def _sampled() -> dict[str, Any]:
    whole, used = (
        read_json(RESULTS / study / "provenance.json")["datasets"]
        for study in ("reproduction", "today")
    )
    names = [name for name in used if used[name]["rows"] < whole[name]["rows"]]
    moved = (eom("random", T, study="today") - eom("random", T)).loc[names, TUNED].mean()
    return {"count": len(names), "rows": used[names[0]]["rows"], "moved": moved.abs().max()}


def facts() -> dict[str, Any]:
    curves = results("curves", "today").query("method in @_METHODS")
    means = by_tries()[T].sort_values(ascending=False)
    champion = means[TUNED].idxmax()
    compared = compare(curves, {name: family(name) for name in curves.dataset}, T, 1, champion)
    tests = compared.against_each().set_index("other")
    ahead = tests.index[(tests.effect < 0) & tests.significant]
    return {
        "sampled": _sampled(),
        "ease": _ease().loc[means.index],
        "champion": champion,
        "ahead": [method for method in NEWER if method in ahead],
    }


def draw(path: Path) -> None:
    styles = [method_styles(study_named("today"))[name] for name in _METHODS]
    panels = {
        "Random tries": by_tries(),
        "Bayesian tries, with the first 10": by_tries("bayes_total"),
        "Seconds of random search": by_seconds(),
    }
    with canvas(3.6, 1.2) as figure:
        body = figure.subfigures(squeeze=False).item()
        row = body.subplots(1, 3, sharey=True, gridspec_kw={"wspace": 0.06})
        for axes, (name, curves) in zip(row, panels.items(), strict=True):
            for style in styles:
                style |= {"dashed": style["name"] in TUNED, "marker": ""}
                axes.plot(curves.loc[style["name"]], **line_style(style))
            axes.set_xlabel(name)
            axes.margins(x=0)
        row[0].set_ylabel("Expected best ARI")
        log_x_axis(row[-1])
        draw_footer(body, styles, "Means over families of datasets. The paper's five are dashed.")
    save(figure, [path])
