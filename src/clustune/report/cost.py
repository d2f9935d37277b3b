"""The figure of EoM against seconds."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from clustune.report.figures import canvas, draw_curves, draw_footer, log_x_axis


def draw_costs(layout: dict[str, Any], curves: pd.DataFrame) -> Figure:
    """A panel for each of Figure 2's datasets."""
    styles = {style["name"]: style for style in layout["methods"]}
    across, down = min(len(layout["panels"]), 2), (len(layout["panels"]) + 1) // 2
    with canvas(1.5 * across, down) as figure:
        body = figure.subfigures(squeeze=False).item()
        for place, panel in enumerate(layout["panels"], 1):
            axes = body.add_subplot(down, across, place)
            rows = curves[curves.dataset.isin(panel["datasets"])]
            draw_curves(axes, rows, styles, "seconds", marker="o", markevery=[-1])
            axes.set_title(panel["title"], fontweight="bold")
            axes.set(xlabel="Seconds on one core", ylabel=f"Expected best {layout['metric']}")
            if len(rows):
                log_x_axis(axes)
        note = "Random search, paying once for shared work. A dot marks the last try. Bands: 95%."
        draw_footer(body, [styles[name] for name in styles if name in set(curves.method)], note)
    return figure
