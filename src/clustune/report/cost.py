"""The figure of EoM against seconds."""

from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from clustune.report.figures import STYLE, draw_legend, line_style, log_x_axis


def draw_costs(layout: dict[str, Any], curves: pd.DataFrame) -> Figure:
    """A panel for each of Figure 2's datasets."""
    across = min(len(layout["panels"]), 2)
    down = -(-len(layout["panels"]) // across)
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(max(4.2 * across, 7), 3 * down + 0.8), layout="constrained")
        body, footer = figure.subfigures(2, 1, False, height_ratios=[3 * down, 0.8]).flat
        cells = body.subplots(down, across, squeeze=False).ravel()
        for axes, panel in zip(cells, layout["panels"], strict=False):
            rows = curves[curves.dataset.isin(panel["datasets"])]
            for style in layout["methods"]:
                curve, look = rows[rows.method == style["name"]], line_style(style)
                axes.plot(
                    curve.seconds, curve.eom, marker="o", markevery=[-1][: len(curve)], **look
                )
                axes.fill_between(
                    curve.seconds, curve.low, curve.high, color=style["color"], alpha=0.1, lw=0
                )
            axes.set_title(panel["title"], fontweight="bold")
            axes.set(xlabel="Seconds on one core", ylabel=f"Expected best {layout['metric']}")
            if len(rows):
                log_x_axis(axes)
        for axes in cells[len(layout["panels"]) :]:
            axes.set_axis_off()
        note = "Random search, paying once for shared work. A dot marks the last try. Bands: 95%."
        draw_legend(footer, [s for s in layout["methods"] if s["name"] in set(curves.method)], note)
    return figure
