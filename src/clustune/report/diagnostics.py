"""The selection figure and the fANOVA marginals."""

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from clustune.report.figures import STYLE, Styles, log_x_axis

ORACLE = "all labels (EoM)"
_INDEX_COLORS = ["#CC6677", "#DDCC77", "#117733", "#AA4499", "#882255", "#999933", "#44AA99"]
_MOST_TICKS = 4  # intervals on an axis of the marginals, which have twenty
_MAIN_EFFECTS = 3


def selector_styles(selectors: list[str]) -> Styles:
    """Label counts are dashed and darken as they grow; indices have colours of their own."""
    counted = [name for name in selectors if name.startswith("labels:")]
    shades = mpl.colormaps["Blues"](np.linspace(0.35, 0.95, len(counted)))
    indices = [name for name in selectors if name not in counted]
    return {
        ORACLE: {"color": "#000000", "dashed": False},
        **{
            n: {"color": _INDEX_COLORS[i % len(_INDEX_COLORS)], "dashed": False}
            for i, n in enumerate(indices)
        },
        **{
            n: {"color": to_hex(shade), "dashed": True}
            for n, shade in zip(counted, shades, strict=True)
        },
    }


def _notice(text: str) -> Figure:
    figure = Figure(figsize=(7, 1))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def draw_selection(
    selection: pd.DataFrame, curves: pd.DataFrame, styles: Styles, metric: str
) -> Figure:
    """A panel per method: means over the datasets, of the selectors that all of them have."""
    methods = [method for method in styles if method in set(selection.method)]
    with mpl.rc_context(STYLE):
        if not methods:
            return _notice(
                "Selection curves need labels, a metric that uses them, and kept partitions."
            )
        coverage = selection.groupby("selector", sort=False).dataset.nunique()
        lines = selector_styles(list(coverage.index[coverage == coverage.max()]))
        oracle = curves[curves.search == "random"].assign(selector=ORACLE, expected=curves.eom)
        # Borrowed trials have an EoM but no selection curves, and must not enter its mean.
        selected = selection[["dataset", "method"]].drop_duplicates()
        rows = pd.concat([oracle.merge(selected), selection])
        across = min(len(methods) + 1, 3)
        down = -(-(len(methods) + 1) // across)
        figure = Figure(figsize=(2.9 * across, 2.6 * down + 0.3), layout="constrained")
        cells = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
        for axes, method in zip(cells, methods, strict=False):
            means = rows[rows.method == method].groupby(["selector", "t"]).expected.mean()
            for name, line in lines.items():
                if name in means.index:
                    axes.plot(
                        means[name],
                        "--" if line["dashed"] else "-",
                        color=line["color"],
                        label=name,
                    )
            axes.set(title=styles[method]["label"], xlabel="Tries t", xmargin=0)
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        for axes in cells[::across]:
            axes.set_ylabel(f"{metric} of the pick")
        for axes in cells[len(methods) :]:
            axes.set_axis_off()
        cells[len(methods)].legend(
            *cells[0].get_legend_handles_labels(), title="Picked by", loc="center", frameon=False
        )
        over = (
            selection.dataset.iloc[0]
            if coverage.max() == 1
            else f"mean of {coverage.max()} datasets"
        )
        figure.suptitle(f"The try that a selector picks out of t: {over}", fontweight="bold")
    return figure


def draw_marginals(marginals: dict[str, Any], styles: Styles, metric: str, dataset: str) -> Figure:
    """A row per method: its strongest main effects, then its strongest pair."""
    methods = [method for method in styles if marginals.get(method)]
    with mpl.rc_context(STYLE):
        if not methods:
            return _notice(f"No hyperparameter changes the score on {dataset}.")
        figure = Figure(figsize=(11, 2.2 * len(methods) + 0.4), layout="constrained")
        for row, method in zip(
            figure.subplots(len(methods), _MAIN_EFFECTS + 1, squeeze=False), methods, strict=True
        ):
            effects, style = marginals[method]["main"][:_MAIN_EFFECTS], styles[method]
            for axes, effect in zip(row, effects, strict=False):
                axes.sharey(row[0])
                _draw_main(axes, effect, style["color"])
            row[0].set_ylabel(f"{style['label']}: {metric}")
            for axes in row[len(effects) : -1]:
                axes.set_axis_off()
            _draw_pair(row[-1], marginals[method]["pair"], metric)
        figure.suptitle(
            f"fANOVA marginals on {dataset}; bands are one standard deviation over trees",
            fontweight="bold",
        )
    return figure


def _draw_main(axes: Axes, effect: dict[str, Any], color: str) -> None:
    values, mean, spread = effect["values"], np.array(effect["mean"]), np.array(effect["spread"])
    if effect["scale"] == "category":
        axes.errorbar(range(len(values)), mean, spread, fmt="o", color=color)
        axes.set_xticks(range(len(values)), values, rotation=35, ha="right")
    else:
        axes.plot(values, mean, color=color)
        axes.fill_between(values, mean - spread, mean + spread, color=color, alpha=0.2, lw=0)
        axes.locator_params(nbins=_MOST_TICKS)
        if effect["scale"] == "log":
            log_x_axis(axes)
    axes.set_xlabel(f"{effect['name']} ({effect['share']:.0%})")


def _draw_pair(axes: Axes, pair: dict[str, Any] | None, metric: str) -> None:
    if pair is None:
        axes.set_axis_off()
        return
    image = axes.imshow(pair["mean"], origin="lower", aspect="auto", cmap="viridis")
    for axis, side in ((axes.xaxis, pair["x"]), (axes.yaxis, pair["y"])):
        values, named = side["values"], side["scale"] == "category"
        places = (
            range(len(values))
            if named
            else np.unique(np.linspace(0, len(values) - 1, 4).astype(int))
        )
        axis.set_ticks(
            places, [f"{v:.2g}" if isinstance(v := values[i], float) else v for i in places]
        )
        axis.set_label_text(side["name"])
    axes.tick_params("x", labelrotation=35 * (pair["x"]["scale"] == "category"))
    axes.set_title(f"Strongest pair ({pair['share']:.0%})")
    axes.grid(False)
    axes.figure.colorbar(image, ax=axes, label=metric, ticks=MaxNLocator(_MOST_TICKS))
