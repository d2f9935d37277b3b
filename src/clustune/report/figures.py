"""Figures 1 to 3, and the look that all figures share. seaborn, slow to import, is loaded late."""

import math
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
from clustune.report.size import Size, ems, line_count, wrapped
from clustune.report.words import tries
from clustune.storage.files import atomic

Styles = dict[str, dict[str, Any]]  # by method or selector
STYLE: dict[Any, Any] = {
    "font.family": FAMILY,
    "figure.titleweight": "bold",
    "legend.frameon": False,
    "legend.columnspacing": 1,
    "legend.handlelength": 2.6,
    "legend.handletextpad": 0.4,
    "pdf.fonttype": 42,  # Publishers refuse the default Type 3 fonts.
    "savefig.bbox": None,  # A user's "tight" would change the width.
    "text.parse_math": False,  # A $ in a user's name is a dollar sign.
    "text.usetex": False,
}
DEFAULT_SIZE = Size()
BOLD = 1.16  # times as wide
LINE = 1.25  # ems from one line of text to the next
_DOTS_PER_INCH = 300
_PAGE = 5.5  # inches of its height that titles, legend and caption leave to the panels
_TWO_DECADES = 100  # A shorter log axis may hold only one power of ten.
_SEARCHES = {"random": "Random search", "bayes": "Bayesian search"}
_MOST_SHADED = 2  # More bands on top of each other would merge into a grey block.


@contextmanager
def sheet(height: float, size: Size) -> Iterator[Figure]:
    """A figure so many ems high, to be drawn on within this."""
    full = ["font.size", "axes.titlesize", "axes.labelsize", "figure.titlesize"]
    small = ["xtick.labelsize", "ytick.labelsize", "legend.fontsize", "figure.labelsize"]
    sizes: dict[Any, Any] = dict.fromkeys(full, size.font_size) | dict.fromkeys(small, size.small)
    sizes |= {"lines.linewidth": size.font_size / 8, "lines.markersize": size.font_size / 2}
    with mpl.rc_context(STYLE | sizes):
        yield (figure := Figure(figsize=(size.width, height * size.em), layout="constrained"))
        for axes in figure.axes:  # Ticks are made when first drawn, which is outside this context.
            axes.tick_params(labelsize=size.small, pad=2)


def panel_height(across: float, down: float, size: Size) -> float:
    """In ems, without its title. Panels flatten, up to a point, to keep a figure on one page."""
    shapely = min(max(0.75 * size.ems / across, 13 if across > 2 else 0), 17)
    return max(min(shapely, _PAGE / size.em / down), 11)


@contextmanager
def canvas(across: float, down: float, size: Size = DEFAULT_SIZE) -> Iterator[Figure]:
    """A sheet with room for so many panels."""
    import seaborn as sns

    look = sns.axes_style("whitegrid", {"grid.color": ".91", "text.color": "0"})
    look |= {"axes.linewidth": 0.6, "grid.linewidth": 0.5, "axes.titlepad": 3, "axes.labelpad": 2}
    look |= {"xtick.major.size": 0, "ytick.major.size": 0}
    with (
        mpl.rc_context(look),
        sheet(down * (panel_height(across, down, size) + LINE), size) as figure,
    ):
        yield figure


def make_room(figure: Figure, lines: float) -> None:
    """For so many more lines of text."""
    points = lines * LINE * mpl.rcParams["font.size"]
    figure.set_figheight(figure.get_figheight() + points / 72)


def line_style(style: dict[str, Any]) -> dict[str, Any]:
    dashes = (1, 1.2) if style.get("dotted") else (3.7, 1.6) if style.get("dashed") else ()
    return {"color": style["color"], "dashes": dashes}


def _marker_style(style: dict[str, Any]) -> dict[str, Any]:
    """A gold method has its twin's marker, but hollow."""
    face = "white" if style.get("dashed") else style["color"]
    return {"marker": style.get("marker", ""), "mfc": face, "mec": style["color"], "mew": 0.6}


def draw_curves(axes: Axes, curves: pd.DataFrame, styles: Styles, x: str) -> None:
    """Each method's `eom` against `x`, with its band from `low` to `high` where it has them."""
    import seaborn as sns

    axes.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], min_n_ticks=3))
    if x == "t":
        axes.margins(x=0)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    if (curves := curves[curves.method.isin(styles) & curves.eom.notna()]).empty:
        axes.text(0.5, 0.5, "No results", ha="center", transform=axes.transAxes)
        return
    looks = pd.DataFrame(map(line_style, styles.values()), list(styles))
    options = {"hue": "method", "hue_order": list(styles), "palette": dict(looks.color)}
    options |= {"style": "method", "dashes": dict(looks.dashes)}
    sns.lineplot(curves, x=x, y="eom", estimator=None, legend=False, ax=axes, **options)
    by_method = dict(list(curves.sort_values(x).groupby("method")))
    drawn = [name for name in styles if name in by_method]
    repeats = 4 if len(drawn) <= 5 else 3
    for place, (name, line) in enumerate(zip(drawn, axes.lines, strict=True)):
        curve = by_method[name]
        # Each method has its markers at other places, so that none hides another.
        shares = (np.arange(repeats) + (place + 0.5) / len(drawn)) / repeats
        marked = np.unique((shares * len(curve)).astype(int))
        line.set(**_marker_style(styles[name]), markevery=marked)
        if len(curve) == 1:
            line.set_marker(line.get_marker() or "o")
        if "high" in curve:  # lineplot shades only the intervals that it estimates itself.
            _draw_band(axes, curve, x, looks.color[name], marked, len(styles) > _MOST_SHADED)


def _draw_band(
    axes: Axes, curve: pd.DataFrame, x: str, color: str, marked: np.ndarray, crowded: bool
) -> None:
    """Where bands are many, a bar at each marker stands for one, unless it ends before them."""
    xs, low, high = (curve[column].to_numpy(float) for column in (x, "low", "high"))
    known = np.isfinite(low) & np.isfinite(high)
    if crowded and known.mean() > 0.5:
        bars = marked[known[marked]]
        axes.vlines(
            xs[bars], low[bars], high[bars], color, lw=0.6 * mpl.rcParams["lines.linewidth"]
        )
    elif known.any():
        low, high = (np.where(known, edge, np.nan) for edge in (low, high))
        axes.fill_between(xs, low, high, color=color, alpha=0.08 if crowded else 0.15, lw=0)


def banded(curves: pd.DataFrame, bands: str) -> pd.DataFrame:
    return curves.assign(low=np.nan, high=np.nan) if bands == "none" else curves


def band_notes(layout: dict[str, Any]) -> list[str]:
    if layout["bands"] == "none":
        return []
    if level := layout.get("suite_band"):
        return [f"Intervals: {level:.0%} bootstrap over datasets."]
    return [f"Intervals: 95% confidence, {layout['bands']}."]


def log_x_axis(axes: Axes) -> None:
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    steps = (1, 3) if high > 10 * low else (1, 2, 5)
    locator = LogLocator(subs=steps) if high < _TWO_DECADES * low else LogLocator(numticks=4)
    axes.xaxis.set_major_locator(locator)
    # The default labels are TeX, which is off so that users' names stay as typed.
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")


def draw_note(figure: Figure, note: str, size: Size) -> None:
    note = wrapped(note, (size.ems - 1) * size.font_size / size.small)
    figure.supxlabel(note, color="#444444")
    make_room(figure, line_count(note))


def draw_footer(
    body: SubFigure, styles: list[dict[str, Any]], note: str, size: Size = DEFAULT_SIZE
) -> None:
    if styles:
        room, handle = (size.ems - 1) * size.font_size / size.small, 4
        labels = [wrapped(style["label"], max(room / 2 - handle, 11)) for style in styles]
        down = math.ceil(len(styles) / max(room // (max(map(ems, labels)) + handle), 1))
        if sum(style["dashed"] for style in styles) * 2 == len(styles):
            down += down % 2  # Twins stay in one column.
        across = math.ceil(len(styles) / down)
        lines = [Line2D([], [], **line_style(s), **_marker_style(s)) for s in styles]
        legend = body.legend(lines, ["-"] * len(styles), loc="outside lower center", ncols=across)
        make_room(body.figure, 1 + 1.1 * down + sum(label.count("\n") for label in labels))
        # Set afterwards, as matplotlib hides a label that starts with an underscore.
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)
    draw_note(body.figure, note, size)


def fitted_titles(titles: list[str], room: float) -> list[str]:
    """For bold type, and all with as many lines, so that the panels under them align."""
    titles = [wrapped(title, room / BOLD) for title in titles]
    lines = max(map(line_count, titles))
    return [" \n" * (lines - line_count(title)) + title for title in titles]


def draw(layout: dict[str, Any], panels: list[pd.DataFrame]) -> Figure:
    """One panel for each frame of curves, titled and styled as `layout` says."""
    size, notes = Size(**layout["size"]), band_notes(layout)
    searches = [s for s in _SEARCHES if any((p.search == s).any() for p in panels)] or ["random"]
    beside, below = size.grid(len(searches))
    across, down = size.grid(len(panels), beside)
    titles = [panel["title"] for panel in layout["panels"]]
    if 1 < len(titles) <= 26:
        titles = [f"({chr(ord('a') + place)}) {title}" for place, title in enumerate(titles)]
    titles = fitted_titles(titles, size.ems / across - 1)
    score = layout.get("axis", f"Expected best {layout['metric']}")
    score = wrapped(score, panel_height(across * beside, down * below, size))
    with canvas(across * beside, down * below, size) as figure:
        make_room(figure, down * (line_count(titles[0]) + 0.5))
        body = figure.subfigures(squeeze=False).item()
        cells = body.subfigures(down, across, squeeze=False).flat
        for cell, title, curves in zip(cells, titles, panels, strict=False):
            cell.suptitle(title)
            grid = cell.subplots(below, beside, sharey=True, squeeze=False)
            notes += _draw_panel(dict(zip(searches, grid.flat, strict=True)), curves, layout)
            for axes in grid[:, 0]:
                axes.set_ylabel(score)
        if "bayes" in searches:
            notes.append(f"Guided tries follow {tries(layout['initial'], 'random')}.")
        drawn = {name for curves in panels for name in curves.method}
        if absent := [style["label"] for style in layout["methods"] if style["name"] not in drawn]:
            notes.append(f"No results for {', '.join(absent)}.")
        note = " ".join([*dict.fromkeys(notes), *layout.get("notes", [])])
        draw_footer(body, [s for s in layout["methods"] if s["name"] in drawn], note, size)
    return figure


def _draw_panel(searches: dict[str, Axes], curves: pd.DataFrame, layout: dict) -> list[str]:
    """Draw each search on its axes, and return notes on what was left out of their bands."""
    curves, last, notes = banded(curves, layout["bands"]), layout.get("banded", math.inf), []
    late = (curves.search == "random") & (curves.t > last) & (curves.high > curves.low)
    if late.any() and "suite_band" not in layout:
        curves = curves.assign(low=curves.low.mask(late), high=curves.high.mask(late))
        notes.append(f"The trials are too few for intervals past t = {last}.")
    styles = {style["name"]: style for style in layout["methods"]}
    for search, axes in searches.items():
        draw_curves(axes, curves[curves.search == search], styles, "t")
        tried = "Guided tries t" if search == "bayes" else "Tries t"
        axes.set(title=_SEARCHES[search], xlabel=tried, ylabel="")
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
