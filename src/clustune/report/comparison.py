"""Critical-difference diagrams, and the comparison as LaTeX."""

import textwrap

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clustune.core.comparison import Comparison
from clustune.report.escape import latex
from clustune.report.figures import LEAST_WIDTH, STYLE, Styles
from clustune.report.latex import PREAMBLE, tabular
from clustune.report.words import left_out_lines

_LONGEST_NAME = 28  # A longer one would squeeze the axis; it keeps its start and its end.
_NOTE_WIDTH = 115


def _left_out(comparison: Comparison, styles: Styles) -> list[str]:
    gaps = comparison.left_out.items()
    return left_out_lines({name: [styles[m]["label"] for m in methods] for name, methods in gaps})


def _shortened(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def draw_comparisons(comparisons: list[Comparison], styles: Styles, metric: str) -> Figure:
    height = 0.95 + 0.14 * max(len(styles), 2)
    left_out = textwrap.wrap(" ".join(_left_out(comparisons[-1], styles)), _NOTE_WIDTH)
    with mpl.rc_context(STYLE):
        size = LEAST_WIDTH, height * len(comparisons) + 0.3 + 0.12 * len(left_out)
        figure = Figure(figsize=size, layout="constrained")
        rows = figure.subplots(len(comparisons), squeeze=False)[:, 0]
        for axes, comparison in zip(rows, comparisons, strict=True):
            _draw_diagram(axes, comparison, styles)
        note = f"Mean rank by {metric}, 1 being best. "
        note += (
            "A bar joins methods that Holm-corrected Wilcoxon tests do not tell apart at 5%."
            if all(comparison.tested for comparison in comparisons)
            else "Nothing was tested, so no difference here is known to be real."
        )
        figure.supxlabel("\n".join([note, *left_out]), color="#555555")
    return figure


def _draw_diagram(axes: Axes, comparison: Comparison, styles: Styles) -> None:
    ranks, cliques = comparison.ranks, comparison.cliques()
    count, top = max(len(ranks), 2), 0.6 + 0.35 * len(cliques)
    for place, (method, rank) in enumerate(ranks.items()):
        left = place < len(ranks) / 2
        edge, depth = (0.8, top + place) if left else (count + 0.2, top + len(ranks) - 1 - place)
        axes.plot(
            [rank, rank, edge], [0, depth, depth], color=styles[method]["color"], clip_on=False
        )
        label = f" {_shortened(styles[method]['label'])} ({rank:.2f}) "
        axes.text(edge, depth, label, ha="right" if left else "left", va="center")
    for level, (first, last) in enumerate(cliques):
        ends = ranks.iloc[first] - 0.03, ranks.iloc[last] + 0.03
        axes.plot(ends, [0.35 * (level + 1)] * 2, color="black", lw=3, clip_on=False)
    axes.set(xlim=(1, count), ylim=(top + count / 2, 0), xticks=range(1, count + 1), yticks=[])
    axes.set_title(f"t = {comparison.t}; {comparison.statement}", fontweight="bold", wrap=True)
    axes.xaxis.tick_top()
    axes.grid(False)
    axes.spines[["left", "right", "bottom"]].set_visible(False)


def comparison_tex(comparisons: list[Comparison], styles: Styles, metric: str) -> str:
    def name(method: str) -> str:
        return latex(styles[method]["label"])

    def paired(pairs: pd.DataFrame, corrected: pd.Series) -> list[str]:
        header = [
            "Method",
            "Against",
            f"Median lead, {latex(metric)}",
            "Rank-biserial $r$",
            "Holm $p$",
        ]
        rows = [
            [
                name(r.method),
                name(r.other),
                f"${r.lead:z.3f}$",
                f"${r.effect:z.2f}$",
                "--" if p != p else f"{p:.2g}",
            ]
            for r, p in zip(pairs.itertuples(), corrected, strict=True)
        ]
        return tabular("llrrr", header, rows)

    lines = [PREAMBLE]
    for c in comparisons:
        lines += [rf"\paragraph{{$t = {c.t}$.}} {c.statement}."]
        lines += [*map(latex, _left_out(c, styles)), ""]
        ranked = [[name(m), f"{c.means[m]:.3f}", f"{rank:.2f}"] for m, rank in c.ranks.items()]
        lines += tabular("lrr", ["Method", f"Mean EoM, {latex(metric)}", "Mean rank"], ranked)
        lines += paired(c.pairs, c.pairs.p_holm)
        if len(own := c.against_each()):
            lines += [f"{name(str(c.focal))} against each, corrected for these tests alone:", ""]
            lines += paired(own, own.p_focal)
    return "\n".join(lines)
