"""The methods in use today beside the paper's five, by tries and by seconds."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from curves import TUNED, eom, worded
from matplotlib.figure import Figure
from shared import CORPORA, NEWER, T, by_family, family, results, study_named

from clustune.analysis.comparison import compare
from clustune.analysis.tuning import near_best
from clustune.core.comparison import ALPHA
from clustune.experiment.layout import method_styles
from clustune.report.figures import STYLE, draw_legend, line_style, save

_SECONDS = 10 ** (np.arange(-16, 13) / 8)  # the cost curves' own grid


def by_tries() -> pd.DataFrame:
    """The mean over families: a row per method, and a column per number of tries."""
    tries = range(1, T + 1)
    return pd.DataFrame({t: by_family(eom("random", t, study="today")).mean() for t in tries})


def by_seconds() -> pd.DataFrame:
    """Likewise per budget. A curve keeps its last value, that of about T tries."""
    curves = {
        key: np.interp(_SECONDS * (1 + 1e-9), rows.seconds, rows.eom, left=0)
        for key, rows in results("cost_curves", "today").groupby(["dataset", "method"])
    }
    frame = pd.DataFrame(curves, _SECONDS).T.rename_axis(["dataset", "method"])
    return frame.groupby("method").apply(lambda rows: by_family(rows.droplevel("method")).mean())


def facts() -> dict[str, Any]:
    curves, tries, seconds = results("curves", "today"), by_tries(), by_seconds()
    champion, last = tries[T][TUNED].idxmax(), eom("random", T, study="today")
    compared = compare(curves, {name: family(name) for name in last.index}, T, 1, champion)
    tests = compared.against_each().set_index("other")
    order = tries[T].sort_values(ascending=False).index
    text = last.index.map(family).isin(CORPORA)
    moved_by_sampling = (last - eom("random", T))[TUNED].dropna()
    scores = tries[[1, 10, T]].set_axis(["1 try", "10 tries", f"{T} tries"], axis=1)
    scores = scores.assign(
        Text=last[text].mean(),
        AMI=by_family(eom("random", T, study="today/ami")).mean(),
        Rank=compared.ranks.map("{:.1f}".format),
        **{"Best on": last.idxmax(axis=1).value_counts().reindex(order, fill_value=0)},
        p=tests.p_focal.map(worded).reindex(order, fill_value=""),
    )
    needed = tries.apply(lambda curve: near_best(curve.to_numpy()).argmax() + 1, axis=1)
    ease = seconds[[0.1, 1.0, 10.0]].set_axis(["0.1 s", "1 s", "10 s"], axis=1)
    ease = ease.assign(
        **{"First try keeps": (tries[1] / tries[T]).map("{:.0%}".format), "Tries to 95%": needed}
    )
    ahead = tests.index[(tests.effect < 0) & (tests.p_focal < ALPHA)]
    return {
        "trials": results("trials", "today"),
        "scores": scores.loc[order],
        "ease": ease.loc[order],
        "champion": champion,
        "ahead": [method for method in NEWER if method in ahead],
        "families": compared.units,
        "easiest": list(needed.index[needed == needed.min()]),
        "hardest": list(needed.index[needed == needed.max()]),
        "sampling": by_family(moved_by_sampling).mean().abs().max(),
    }


def draw(path: Path) -> None:
    styles = list(method_styles(study_named("today")).values())
    panels = {"Tries t": by_tries(), "Seconds on one core": by_seconds()}
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(8, 4.2), layout="constrained")
        body, footer = figure.subfigures(2, 1, False, height_ratios=[3.4, 0.8]).flat
        row = body.subplots(1, 2, sharey=True)
        for axes, (name, curves) in zip(row, panels.items(), strict=True):
            for style in styles:
                style["dashed"] = style["name"] in TUNED
                axes.plot(curves.loc[style["name"]], **line_style(style))
            axes.set_xlabel(name)
            axes.margins(x=0)
        row[0].set_ylabel("Expected best ARI")
        row[1].set_xscale("log")
        row[1].xaxis.set_major_formatter("{x:g}")
        draw_legend(footer, styles, "Means over families of datasets. The paper's five are dashed.")
    save(figure, [path])
