"""The selection figure and the fANOVA marginals."""

from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from clustune.report.figures import (
    LINE,
    Styles,
    canvas,
    draw_curves,
    draw_footer,
    draw_note,
    fitted_titles,
    log_x_axis,
    make_room,
    panel_height,
    sheet,
)
from clustune.report.size import MARKERS, NARROWEST_PANEL, Size, line_count, wrapped

ORACLE = "all labels (EoM)"
_INDEX_COLORS = ["#CC6677", "#DDCC77", "#117733", "#AA4499", "#882255", "#999933", "#44AA99"]
_MOST_TICKS = 3  # intervals on an axis of the marginals, which have twenty
_MAIN_EFFECTS = 3


def selector_styles(selectors: list[str]) -> Styles:
    """Label counts are dashed and darken as they grow; indices have colours of their own."""
    counted = [name for name in selectors if name.startswith("labels:")]
    shades = mpl.colormaps["Blues"](np.linspace(0.35, 0.95, len(counted)))
    indices = [name for name in selectors if name not in counted]
    colors = {ORACLE: "#000000"} | dict(zip(indices, cycle(_INDEX_COLORS)))
    colors |= zip(counted, map(to_hex, shades), strict=True)
    return {
        name: {"color": color, "dashed": name in counted, "marker": marker, "label": name}
        for (name, color), marker in zip(colors.items(), cycle(MARKERS))
    }


def _notice(text: str, size: Size) -> Figure:
    text = wrapped(text, size.ems - 1)
    with sheet(LINE * (line_count(text) + 2), size) as figure:
        figure.set_layout_engine("none")  # It would warn that there are no axes.
        figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def draw_selection(
    selection: pd.DataFrame, curves: pd.DataFrame, styles: Styles, metric: str, size: Size
) -> Figure:
    """A panel per method: means over the datasets, of the selectors that all of them have."""
    if not (methods := [method for method in styles if method in set(selection.method)]):
        needs = "labels, a metric that uses them, and kept partitions"
        return _notice(f"Selection curves need {needs}.", size)
    coverage = selection.groupby("selector", sort=False).dataset.nunique()
    lines = selector_styles(list(coverage.index[coverage == coverage.max()]))
    # Borrowed trials have an EoM but no selection curves, and must not enter its mean.
    selected = selection[["dataset", "method"]].drop_duplicates()
    oracle = curves[curves.search == "random"].merge(selected).assign(selector=ORACLE)
    rows = pd.concat([oracle, selection.assign(eom=selection.expected)])
    means = rows.groupby(["method", "selector", "t"]).eom.mean().dropna()
    across, down = size.grid(len(methods))
    titles = fitted_titles([styles[method]["label"] for method in methods], size.ems / across - 4)
    score = wrapped(f"{metric} of the pick", panel_height(across, down, size))
    with canvas(across, down, size) as figure:
        make_room(figure, down * (line_count(titles[0]) - 1))
        body = figure.subfigures(squeeze=False).item()
        cells = body.subplots(down, across, sharey=True, squeeze=False).ravel()
        for axes, method, title in zip(cells, methods, titles, strict=False):
            picks = means[method].rename_axis(["method", "t"]).reset_index()
            draw_curves(axes, picks, lines, "t")
            axes.set(xlabel="Tries t", ylabel=score)  # hidden on inner panels
            axes.set_title(title, fontweight="bold")
        for axes in cells[len(methods) :]:
            axes.set_axis_off()
        count = coverage.max()
        over = selection.dataset.iloc[0] if count == 1 else f"mean of {count} datasets"
        note = f"The try that a selector picks out of t: {over}."
        draw_footer(body, list(lines.values()), note, size)
    return figure


def draw_marginals(
    marginals: dict[str, Any], styles: Styles, metric: str, dataset: str, size: Size, bands: str
) -> Figure:
    """A row per method: its strongest main effects, as many as fit, then its strongest pair."""
    if not (methods := [method for method in styles if marginals.get(method)]):
        return _notice(f"No hyperparameter changes the score on {dataset}.", size)
    across = min(max(int(size.ems // NARROWEST_PANEL), 2), _MAIN_EFFECTS + 1)
    room = size.ems / across - 3.5
    with canvas(across, len(methods), size) as figure:
        grid = figure.add_gridspec(len(methods), across, width_ratios=[1] * (across - 1) + [1.1])
        for row, method in enumerate(methods):
            axes, style = None, styles[method]
            score = wrapped(f"{style['label']}: {metric}", panel_height(across, len(methods), size))
            for column, effect in enumerate(marginals[method]["main"][: across - 1]):
                axes = figure.add_subplot(grid[row, column], sharey=axes)
                _draw_main(axes, effect, style["color"], bands != "none")
                axes.set_xlabel(_knob_label(f"{effect['name']} ({effect['share']:.0%})", room))
                axes.set_ylabel("" if column else score)
                axes.tick_params(labelleft=not column)
            if pair := marginals[method]["pair"]:
                _draw_pair(figure.add_subplot(grid[row, -1]), pair, room)
        note = f"fANOVA marginals of {metric} on {dataset}, with their shares of the variance."
        spread = " Bands and bars: one standard deviation over trees."
        draw_note(figure, note + spread * (bands != "none"), size)
    return figure


def _knob_label(name: str, room: float) -> str:
    """A long name breaks after an underscore, as wrapping does after a hyphen."""
    if "-" in name:
        return wrapped(name, room)
    return wrapped(name.replace("_", "-"), room).replace("-", "_")


def _draw_main(axes: Axes, effect: dict[str, Any], color: str, banded: bool) -> None:
    values, mean, spread = effect["values"], np.array(effect["mean"]), np.array(effect["spread"])
    spread = spread if banded else np.full(len(values), np.nan)
    if effect["scale"] == "category":
        axes.errorbar(range(len(values)), mean, spread, fmt="o", color=color)
        axes.set_xticks(range(len(values)), values, rotation=35, ha="right")
    else:
        curve = {"x": values, "eom": mean, "low": mean - spread, "high": mean + spread}
        draw_curves(axes, pd.DataFrame(curve).assign(method="m"), {"m": {"color": color}}, "x")
        axes.locator_params(nbins=_MOST_TICKS)
        if effect["scale"] == "log":
            log_x_axis(axes)


def _draw_pair(axes: Axes, pair: dict[str, Any], room: float) -> None:
    import seaborn as sns

    bar = {"ticks": MaxNLocator(_MOST_TICKS)}
    # As vectors, the cells would show seams in a PDF.
    look = {"cmap": "viridis", "rasterized": True, "xticklabels": False, "yticklabels": False}
    sns.heatmap(pair["mean"], cbar_kws=bar, ax=axes, **look)
    axes.invert_yaxis()
    for axis, side in ((axes.xaxis, pair["x"]), (axes.yaxis, pair["y"])):
        names = [
            f"{float(f'{value:.2g}'):g}" if isinstance(value, float) else value
            for value in side["values"]
        ]
        count = len(names) if side["scale"] == "category" else min(len(names), _MOST_TICKS)
        places = np.linspace(0, len(names) - 1, count).astype(int)
        axis.set_ticks(places + 0.5, [names[place] for place in places], rotation=0)
        axis.set_label_text(_knob_label(side["name"], room - 1))
    axes.tick_params("x", labelrotation=35 * (pair["x"]["scale"] == "category"))
    axes.set_title(f"Pair ({pair['share']:.0%})")
