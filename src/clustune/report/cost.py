"""The figure of EoM against seconds."""

import math
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from clustune.report.figures import (
    band_notes,
    banded,
    canvas,
    draw_curves,
    draw_footer,
    fitted_titles,
    log_x_axis,
    make_room,
    panel_height,
)
from clustune.report.size import Size, line_count, wrapped

_ELSEWHERE = "Dotted curves (†) come from a baseline and were timed elsewhere."


def with_timing(curves: pd.DataFrame) -> pd.DataFrame:
    """The tables of earlier releases hold only curves that were timed here."""
    return curves.assign(timed_elsewhere=curves.get("timed_elsewhere", False))


def draw_costs(layout: dict[str, Any], curves: pd.DataFrame) -> Figure:
    """A panel for each of Figure 2's datasets."""
    size, panels = Size(**layout["size"]), layout["panels"]
    curves = with_timing(banded(curves, layout["bands"]))
    curves = curves[curves.dataset.isin([name for panel in panels for name in panel["datasets"]])]
    across = min(size.grid(len(panels))[0], 2)  # An axis of seconds has long labels.
    down = math.ceil(len(panels) / across)
    titles = fitted_titles([panel["title"] for panel in panels], size.ems / across - 2.5)
    score = wrapped(f"Expected best {layout['metric']}", panel_height(across, down, size))
    with canvas(across, down, size) as figure:
        make_room(figure, down * (line_count(titles[0]) - 1))
        body = figure.subfigures(squeeze=False).item()
        for place, (panel, title) in enumerate(zip(panels, titles, strict=True)):
            axes = body.add_subplot(down, across, place + 1)
            rows = curves[curves.dataset.isin(panel["datasets"])]
            draw_curves(axes, rows, {s["name"]: s for s in _styles(layout, rows)}, "seconds")
            axes.set_title(title, fontweight="bold")
            axes.set(xlabel="Seconds", ylabel="" if place % across else score)
            if len(rows):
                log_x_axis(axes)
        styles = [style for style in _styles(layout, curves) if style["name"] in set(curves.method)]
        notes = ["Random search on one core, paying once for shared work, up to the last try."]
        notes += [_ELSEWHERE] * any(style["dotted"] for style in styles) + band_notes(layout)
        draw_footer(body, styles, " ".join(notes), size)
    return figure


def _styles(layout: dict[str, Any], curves: pd.DataFrame) -> list[dict[str, Any]]:
    elsewhere = set(curves.method[curves.timed_elsewhere])
    return [
        style
        | {"dotted": (away := style["name"] in elsewhere), "label": style["label"] + " †" * away}
        for style in layout["methods"]
    ]
