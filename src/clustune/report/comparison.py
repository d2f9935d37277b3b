"""Critical-difference diagrams."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clustune.core.comparison import Comparison
from clustune.report.figures import BOLD, LINE, Styles, draw_note, sheet
from clustune.report.size import Size, ems, line_count, wrapped
from clustune.report.words import left_out_lines

_LONGEST_NAME = 28  # A longer one keeps its start and its end.
_NAME_SHARE = 0.32  # of the width, at most, on each side of the axis
_BAR_STEP = 0.55  # ems


def left_out(comparison: Comparison, labels: dict[str, str]) -> list[str]:
    gaps = comparison.left_out.items()
    return left_out_lines({name: [labels[m] for m in methods] for name, methods in gaps})


def _shortened(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def draw_comparisons(
    comparisons: list[Comparison], styles: Styles, metric: str, size: Size
) -> Figure:
    with sheet(1, size) as figure:
        rows = figure.subplots(len(comparisons), squeeze=False)[:, 0]
        depths = [
            _draw_diagram(axes, comparison, styles, size)
            for axes, comparison in zip(rows, comparisons, strict=True)
        ]
        rows[0].get_gridspec().set_height_ratios(depths)
        titles = sum(LINE * (line_count(axes.get_title()) + 2) for axes in rows)
        figure.set_figheight((sum(depths) + titles + 1) * size.em)
        note = f"Mean rank by {metric} under random search, 1 being best. "
        note += (
            "A bar joins methods that Holm-corrected Wilcoxon tests do not tell apart at 5%."
            if all(comparison.tested for comparison in comparisons)
            else "Nothing was tested, so no difference here is known to be real."
        )
        labels = {name: style["label"] for name, style in styles.items()}
        draw_note(figure, " ".join([note, *left_out(comparisons[-1], labels)]), size)
    return figure


def _draw_diagram(axes: Axes, comparison: Comparison, styles: Styles, size: Size) -> float:
    """Return its depth. Downwards, the unit is the em."""
    ranks, cliques = comparison.ranks, comparison.cliques()
    names = [f"{_shortened(styles[m]['label'])} ({rank:.2f})" for m, rank in ranks.items()]
    names = [wrapped(name, _NAME_SHARE * size.ems) for name in names]
    count, top = max(len(ranks), 2), 1 + _BAR_STEP * len(cliques)
    side, half = max(map(ems, names), default=0) + 1, (len(ranks) + 1) // 2
    em = (count - 1) / (size.ems - 1 - 2 * side)  # in ranks
    ranked, bottom = list(zip(ranks.index, ranks, names, strict=True)), top
    for edge, out, outermost_first in ((1, -em, ranked[:half]), (count, em, ranked[half:][::-1])):
        depth = top - LINE / 2
        for method, rank, name in outermost_first:
            middle, depth = depth + LINE * line_count(name) / 2, depth + LINE * line_count(name)
            color = styles[method]["color"]
            axes.plot([rank, rank, edge + 0.6 * out], [0, middle, middle], color=color)
            axes.text(edge + out, middle, name, ha="right" if out < 0 else "left", va="center")
        bottom = max(bottom, depth)
    for level, (first, last) in enumerate(cliques):
        ends = ranks.iloc[first] - em / 5, ranks.iloc[last] + em / 5
        axes.plot(ends, [_BAR_STEP * (level + 1)] * 2, color="black", lw=size.font_size / 4)
    axes.set(xticks=range(1, count + 1, int(1.5 * em) + 1), yticks=[])
    axes.set(xlim=(1 - side * em, count + side * em), ylim=(bottom, 0))
    title = f"t = {comparison.t}; {comparison.statement}".replace(" = ", "\N{NBSP}=\N{NBSP}")
    axes.set_title(wrapped(title, (size.ems - 1) / BOLD), fontweight="bold")
    axes.xaxis.tick_top()
    axes.grid(False)
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.spines["top"].set_bounds(1, count)
    return bottom
