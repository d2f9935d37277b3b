"""Figures 1 to 3, and the look that all figures share. seaborn, slow to import, is loaded late."""

import math
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator

from clustune.report.fonts import FAMILY, fonts_for
from clustune.storage.files import atomic

Styles = dict[str, dict[str, Any]]  # by method or selector
LEAST_WIDTH, _PANEL, _MARGIN, _LEGEND_ROW = 7.0, 2.8, 0.5, 0.18  # inches
_FONT_SIZE = 9.6
STYLE: dict[Any, Any] = {
    "font.family": FAMILY,
    **dict.fromkeys(["font.size", "axes.titlesize"], _FONT_SIZE),
    "figure.labelsize": 0.75 * _FONT_SIZE,  # of the note under a figure
    "figure.titleweight": "bold",
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "pdf.fonttype": 42,  # Publishers refuse the default Type 3 fonts.
    "text.parse_math": False,  # A $ in a user's name is a dollar sign.
    "text.usetex": False,
}
_DOTS_PER_INCH = 200
_TWO_DECADES = 100  # A shorter log axis may hold only one power of ten.
_SEARCHES = {"random": r"$\mathrm{EoM_R}$, random", "bayes": r"$\mathrm{EoM_B}$, Bayesian"}


@contextmanager
def canvas(across: float, down: float) -> Iterator[Figure]:
    """A figure with room for so many square panels, to be drawn on within this."""
    import seaborn as sns

    size = max(across * _PANEL, LEAST_WIDTH), down * _PANEL + _MARGIN
    context = sns.plotting_context("paper", _FONT_SIZE / 9.6)  # which has a font of 9.6 points
    with mpl.rc_context(sns.axes_style("whitegrid", {"grid.color": ".91"}) | context | STYLE):
        yield Figure(figsize=size, layout="constrained")


def line_style(style: dict[str, Any]) -> dict[str, Any]:
    return {"color": style["color"], "dashes": (3.7, 1.6) if style.get("dashed") else ()}


def draw_curves(axes: Axes, curves: pd.DataFrame, styles: Styles, x: str, **options: Any) -> None:
    """Each method's `eom` against `x`, in a band from `low` to `high` where it has them."""
    import seaborn as sns

    if x == "t":
        axes.margins(x=0)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    if (curves := curves[curves.method.isin(styles)]).empty:
        axes.text(0.5, 0.5, "No results", ha="center", transform=axes.transAxes)
        return
    looks = pd.DataFrame(map(line_style, styles.values()), list(styles))
    options |= {"hue": "method", "hue_order": list(styles), "palette": dict(looks.color)}
    options |= {"style": "method", "dashes": dict(looks.dashes), "markersize": 6, "mew": 0}
    sns.lineplot(curves, x=x, y="eom", estimator=None, legend=False, ax=axes, **options)
    for line in axes.lines:
        if np.size(line.get_xdata()) == 1:
            line.set_marker("o")
    # lineplot shades only the intervals that it estimates itself.
    for name, band in curves.groupby("method") if "high" in curves else []:
        axes.fill_between(band[x], band.low, band.high, color=looks.color[name], alpha=0.14, lw=0)


def log_x_axis(axes: Axes) -> None:
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    if high < _TWO_DECADES * low:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    # The default labels are TeX, which is off so that users' names stay as typed.
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")


def draw_footer(body: SubFigure, styles: list[dict[str, Any]], note: str) -> None:
    figure = body.figure
    if styles:
        paired = sum(style["dashed"] for style in styles) * 2 == len(styles)
        longest = max(len(style["label"]) for style in styles)
        across = len(styles) // 2 if paired else max(90 // (longest + 7), 1)
        lines, blank = [Line2D([], [], **line_style(s)) for s in styles], ["-"] * len(styles)
        legend = body.legend(lines, blank, loc="outside lower center", ncols=across)
        figure.set_figheight(figure.get_figheight() + math.ceil(len(styles) / across) * _LEGEND_ROW)
        # Set afterwards, as matplotlib hides a label that starts with an underscore.
        for text, style in zip(legend.get_texts(), styles, strict=True):
            text.set_text(style["label"])
    # Wrapping takes $...$ for TeX whatever the settings, so dollar signs are escaped.
    figure.supxlabel(note.replace("$", r"\$"), color="#555555", wrap=True, parse_math=True)


def draw(layout: dict[str, Any], panels: list[pd.DataFrame]) -> Figure:
    """One panel for each frame of curves, titled and styled as `layout` says."""
    searches = [s for s in _SEARCHES if any((p.search == s).any() for p in panels)] or ["random"]
    across = 2 if len(panels) > 2 or (len(panels) == 2 and len(searches) == 1) else 1
    down, level = math.ceil(len(panels) / across), layout.get("suite_band")
    notes = [f"Bands: {level:.0%} bootstrap over datasets." if level else "Bands: 95% confidence."]
    with canvas(across * len(searches), down) as figure:
        body = figure.subfigures(squeeze=False).item()
        cells = body.subfigures(down, across, squeeze=False).flat
        for index, (panel, curves) in enumerate(zip(layout["panels"], panels, strict=True)):
            letter = f"({chr(ord('a') + index)}) " if 1 < len(panels) <= 26 else ""
            title = textwrap.fill(letter + panel["title"], int(figure.get_figwidth() / across * 10))
            cells[index].suptitle(title)
            notes += _draw_panel(cells[index], searches, curves, layout)
        drawn = {name for curves in panels for name in curves.method}
        if absent := [style["label"] for style in layout["methods"] if style["name"] not in drawn]:
            notes.append(f"No results for {', '.join(absent)}.")
        note = " ".join([*dict.fromkeys(notes), *layout.get("notes", [])])
        draw_footer(body, [style for style in layout["methods"] if style["name"] in drawn], note)
    return figure


def _draw_panel(cell: SubFigure, searches: list, curves: pd.DataFrame, layout: dict) -> list[str]:
    """Draw the searches side by side, and return notes on what was cut from their bands."""
    curves, last, notes = curves[curves.search.isin(searches)], layout.get("banded", math.inf), []
    late = (curves.search == "random") & (curves.t > last) & (curves.high > curves.low)
    if late.any() and "suite_band" not in layout:
        curves = curves.assign(low=curves.low.mask(late), high=curves.high.mask(late))
        notes.append(f"The trials are too few for bands past t = {last}.")
    styles = {style["name"]: style for style in layout["methods"]}
    row = cell.subplots(1, len(searches), sharey=True, squeeze=False)[0]
    for axes, search in zip(row, searches, strict=True):
        draw_curves(axes, curves[curves.search == search], styles, "t")
        axes.set_title(f"{_SEARCHES[search]} search", parse_math=True)
        guided = f"Guided tries t, after {layout['initial']} random"
        axes.set_xlabel(guided if search == "bayes" else "Tries t")
    row[0].set_ylabel(layout.get("axis", f"Expected best {layout['metric']}"))
    # Tall bands would flatten the curves, as on data where every score is low.
    top, span = curves.eom.max(), curves.eom.max() - curves.eom.min()
    if span > 0 and curves.high.max() > top + span:
        row[0].set_ylim(min(curves.eom.min(), curves.low.min()) - span / 20, top + span / 2)
        notes.insert(0, "Some reach above their frame.")
    return notes


def save(figure: Figure, paths: Iterable[Path]) -> None:
    with mpl.rc_context(STYLE), fonts_for(figure):
        # Left to itself, each format would lay the figure out again, and draw it twice.
        figure.set_dpi(_DOTS_PER_INCH)
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine(None)
        for path in paths:
            undated = {"CreationDate": None} if path.suffix == ".pdf" else {}
            with atomic(path) as scratch:
                figure.savefig(scratch, dpi=_DOTS_PER_INCH, metadata=undated)
