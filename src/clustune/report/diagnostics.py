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

from clustune.report.figures import Styles, canvas, draw_curves, log_x_axis

ORACLE = "all labels (EoM)"
_INDEX_COLORS = ["#CC6677", "#DDCC77", "#117733", "#AA4499", "#882255", "#999933", "#44AA99"]
_MOST_TICKS = 4  # intervals on an axis of the marginals, which have twenty
_MAIN_EFFECTS = 3


def selector_styles(selectors: list[str]) -> Styles:
    """Label counts are dashed and darken as they grow; indices have colours of their own."""
    counted = [name for name in selectors if name.startswith("labels:")]
    shades = mpl.colormaps["Blues"](np.linspace(0.35, 0.95, len(counted)))
    indices = [name for name in selectors if name not in counted]
    colors = {ORACLE: "#000000"} | dict(zip(indices, cycle(_INDEX_COLORS)))
    colors |= zip(counted, map(to_hex, shades), strict=True)
    return {name: {"color": color, "dashed": name in counted} for name, color in colors.items()}


def _notice(text: str) -> Figure:
    with canvas(1, 0) as figure:
        figure.set_layout_engine("none")  # It would warn that there are no axes.
        figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def draw_selection(
    selection: pd.DataFrame, curves: pd.DataFrame, styles: Styles, metric: str
) -> Figure:
    """A panel per method: means over the datasets, of the selectors that all of them have."""
    if not (methods := [method for method in styles if method in set(selection.method)]):
        needs = "labels, a metric that uses them, and kept partitions"
        return _notice(f"Selection curves need {needs}.")
    coverage = selection.groupby("selector", sort=False).dataset.nunique()
    lines = selector_styles(list(coverage.index[coverage == coverage.max()]))
    # Borrowed trials have an EoM but no selection curves, and must not enter its mean.
    selected = selection[["dataset", "method"]].drop_duplicates()
    oracle = curves[curves.search == "random"].merge(selected).assign(selector=ORACLE)
    rows = pd.concat([oracle, selection.assign(eom=selection.expected)])
    means = rows.groupby(["method", "selector", "t"]).eom.mean().dropna()
    across, down = min(len(methods) + 1, 3), len(methods) // 3 + 1  # with a cell for the legend
    with canvas(across, 0.9 * down) as figure:
        cells = figure.subplots(down, across, sharey=True).ravel()
        for axes, method in zip(cells, methods, strict=False):
            picks = means[method].rename_axis(["method", "t"]).reset_index()
            draw_curves(axes, picks, lines, "t", lw=1.2)
            axes.set(xlabel="Tries t", ylabel=f"{metric} of the pick")  # hidden on inner panels
            axes.set_title(styles[method]["label"])
        for axes in cells[len(methods) :]:
            axes.set_axis_off()
        names = [name for name in lines if name in means[methods[0]]]
        cells[len(methods)].legend(cells[0].lines, names, title="Picked by", loc="center")
        count = coverage.max()
        over = selection.dataset.iloc[0] if count == 1 else f"mean of {count} datasets"
        figure.suptitle(f"The try that a selector picks out of t: {over}")
    return figure


def draw_marginals(marginals: dict[str, Any], styles: Styles, metric: str, dataset: str) -> Figure:
    """A row per method: its strongest main effects, then its strongest pair."""
    if not (methods := [method for method in styles if marginals.get(method)]):
        return _notice(f"No hyperparameter changes the score on {dataset}.")
    with canvas(_MAIN_EFFECTS + 1, 0.8 * len(methods)) as figure:
        grid = figure.add_gridspec(len(methods), _MAIN_EFFECTS + 1)
        for row, method in enumerate(methods):
            axes, style = None, styles[method]
            for column, effect in enumerate(marginals[method]["main"][:_MAIN_EFFECTS]):
                axes = figure.add_subplot(grid[row, column], sharey=axes)
                _draw_main(axes, effect, style["color"])
                axes.set_ylabel("" if column else f"{style['label']}: {metric}")
            if pair := marginals[method]["pair"]:
                _draw_pair(figure.add_subplot(grid[row, -1]), pair, metric)
        bands = "bands are one standard deviation over trees"
        figure.suptitle(f"fANOVA marginals on {dataset}; {bands}")
    return figure


def _draw_main(axes: Axes, effect: dict[str, Any], color: str) -> None:
    values, mean, spread = effect["values"], np.array(effect["mean"]), np.array(effect["spread"])
    if effect["scale"] == "category":
        axes.errorbar(range(len(values)), mean, spread, fmt="o", color=color)
        axes.set_xticks(range(len(values)), values, rotation=35, ha="right")
    else:
        curve = {"x": values, "eom": mean, "low": mean - spread, "high": mean + spread}
        draw_curves(axes, pd.DataFrame(curve).assign(method="m"), {"m": {"color": color}}, "x")
        axes.locator_params(nbins=_MOST_TICKS)
        if effect["scale"] == "log":
            log_x_axis(axes)
    axes.set_xlabel(f"{effect['name']} ({effect['share']:.0%})")


def _draw_pair(axes: Axes, pair: dict[str, Any], metric: str) -> None:
    import seaborn as sns

    bar = {"label": metric, "ticks": MaxNLocator(_MOST_TICKS)}
    # As vectors, the cells would show seams in a PDF.
    look = {"cmap": "viridis", "rasterized": True, "xticklabels": False, "yticklabels": False}
    sns.heatmap(pair["mean"], cbar_kws=bar, ax=axes, **look)
    axes.invert_yaxis()
    for axis, side in ((axes.xaxis, pair["x"]), (axes.yaxis, pair["y"])):
        names = [f"{value:.2g}" if isinstance(value, float) else value for value in side["values"]]
        count = len(names) if side["scale"] == "category" else min(len(names), _MOST_TICKS)
        places = np.linspace(0, len(names) - 1, count).astype(int)
        axis.set_ticks(places + 0.5, [names[place] for place in places], rotation=0)
        axis.set_label_text(side["name"])
    axes.tick_params("x", labelrotation=35 * (pair["x"]["scale"] == "category"))
    axes.set_title(f"Strongest pair ({pair['share']:.0%})")
