"""Figures 1 to 3: EoM curves under random search beside those under Bayesian search."""

import math
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator

from clustune.report.fonts import fonts_for
from clustune.storage.files import atomic

Styles = dict[str, dict[str, Any]]  # by method or selector
STYLE: dict[Any, Any] = {
    **matplotlib.style.library["seaborn-v0_8-whitegrid"],
    **dict.fromkeys(
        ["font.size", "axes.labelsize", "axes.titlesize", "legend.title_fontsize"], 9.6
    ),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 8.8),
    **dict.fromkeys(["xtick.major.pad", "ytick.major.pad"], 8.3),
    "axes.linewidth": 1.0,
    "grid.linewidth": 0.8,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.8,
    "font.family": "DejaVu Sans",
    "grid.color": "#e8e8e8",
    "pdf.fonttype": 42,  # Publishers refuse the default Type 3 fonts.
    "text.parse_math": False,  # A $ in a user's name is a dollar sign.
    "text.usetex": False,
}
_DOTS_PER_INCH = 200
_TWO_DECADES = 100  # A shorter log axis may hold only one power of ten.
_SEARCHES = {"random": r"$\mathrm{EoM_R}$, random", "bayes": r"$\mathrm{EoM_B}$, Bayesian"}


def draw(layout: dict[str, Any], panels: list[pd.DataFrame]) -> Figure:
    """One panel for each frame of curves, titled and styled as `layout` says."""
    layout, panels = _trim_bands(layout, panels)
    searches = [s for s in _SEARCHES if any((p.search == s).any() for p in panels)] or ["random"]
    across = 2 if len(panels) > 2 or (len(panels) == 2 and len(searches) == 1) else 1
    down = -(-len(panels) // across)
    width = max(across * len(searches) * 2.8, 7.0)
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(width, 2.9 * down + 0.7), layout="constrained")
        body, footer = figure.subfigures(2, 1, False, height_ratios=[2.9 * down, 0.7]).flat
        cut = False
        cells = body.subfigures(down, across, squeeze=False).flat
        for index, (panel, curves) in enumerate(zip(layout["panels"], panels, strict=True)):
            letter = f"({chr(ord('a') + index)}) " if 1 < len(panels) <= 26 else ""
            title = textwrap.fill(letter + panel["title"], int(width / across * 10))
            cells[index].suptitle(title, fontweight="bold")
            row = cells[index].subplots(1, len(searches), sharey=True, squeeze=False)[0]
            row[0].set_ylabel(layout.get("axis", f"Expected best {layout['metric']}"))
            for axes, search in zip(row, searches, strict=True):
                _draw_search(axes, search, curves[curves.search == search], layout)
            cut |= _frame_curves(row[0], curves[curves.search.isin(searches)])
        _draw_footer(footer, layout, {name for curves in panels for name in curves.method}, cut)
    return figure


def _trim_bands(layout: dict[str, Any], panels: list[pd.DataFrame]) -> tuple[dict, list]:
    last, trimmed, notes = layout.get("banded", math.inf), [], []
    for curves in panels:
        late = (curves.search == "random") & (curves.t > last) & (curves.high > curves.low)
        if late.any() and "suite_band" not in layout:
            curves = curves.assign(low=curves.low.mask(late), high=curves.high.mask(late))
            notes = [f"The trials are too few for bands past t = {last}."]
        trimmed.append(curves)
    return layout | {"notes": [*notes, *layout.get("notes", [])]}, trimmed


def _frame_curves(axes: Axes, curves: pd.DataFrame) -> bool:
    """Cut bands that would flatten the curves, as on data where every score is low."""
    top, span = curves.eom.max(), curves.eom.max() - curves.eom.min()
    if cut := bool(span > 0 and curves.high.max() > top + span):
        axes.set_ylim(min(curves.eom.min(), curves.low.min()) - span / 20, top + span / 2)
    return cut


def log_x_axis(axes: Axes) -> None:
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    if high < _TWO_DECADES * low:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    # The default labels are TeX, which is off so that users' names stay as typed.
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")


def line_style(style: dict[str, Any]) -> dict[str, Any]:
    return {"color": style["color"], "linestyle": "--" if style["dashed"] else "-", "lw": 1.6}


def _draw_search(axes: Axes, search: str, curves: pd.DataFrame, layout: dict[str, Any]) -> None:
    for style in layout["methods"]:
        curve = curves[curves.method == style["name"]]
        axes.plot(curve.t, curve.eom, marker="o" if len(curve) == 1 else "", **line_style(style))
        band = curve.dropna(subset="high")
        axes.fill_between(band.t, band.low, band.high, color=style["color"], alpha=0.13, lw=0)
    axes.set_title(f"{_SEARCHES[search]} search", parse_math=True)
    guided = f"Guided tries t, after {layout['initial']} random"
    axes.set_xlabel(guided if search == "bayes" else "Tries t")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.margins(x=0)
    if curves.empty:
        axes.text(0.5, 0.5, "No results", ha="center", transform=axes.transAxes)


def _draw_footer(footer: Any, layout: dict[str, Any], drawn: set[str], cut: bool) -> None:
    styles = [style for style in layout["methods"] if style["name"] in drawn]
    level = layout.get("suite_band")
    notes = [f"Bands: {level:.0%} bootstrap over datasets." if level else "Bands: 95% confidence."]
    notes += ["Some reach above their frame."] * cut
    if absent := [style["label"] for style in layout["methods"] if style["name"] not in drawn]:
        notes.append(f"No results for {', '.join(absent)}.")
    note = " ".join([*notes, *layout.get("notes", [])])
    draw_legend(footer, styles, note)


def draw_legend(footer: Any, styles: list[dict[str, Any]], note: str) -> None:
    if styles:
        paired = sum(style["dashed"] for style in styles) * 2 == len(styles)
        longest = max(len(style["label"]) for style in styles)
        legend = footer.legend(
            [Line2D([], [], **line_style(style)) for style in styles],
            ["-"] * len(styles),
            loc="upper center",
            ncols=len(styles) // 2 if paired else min(len(styles), max(90 // (longest + 7), 1)),
            frameon=False,
        )
        # Set afterwards, as matplotlib hides a label that starts with an underscore.
        for text, style in zip(legend.get_texts(), styles, strict=True):
            text.set_text(style["label"])
    footer.text(0.5, 0.04, note, ha="center", fontsize=7, color="#555555", wrap=True)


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
