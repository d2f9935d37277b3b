"""The table of a paper: methods by budget, for random and for Bayesian search."""

from itertools import groupby

from clustune.core.comparison import ALPHA, Comparison
from clustune.core.metric import Metric
from clustune.report.comparison import left_out
from clustune.report.escape import latex
from clustune.report.latex import PREAMBLE, even_parts, row, stacked, table, tabular
from clustune.report.words import p_value, tries

SEARCHES = {"random": "Random search", "bayes_total": "Bayesian search"}
_MOST_BUDGETS = 4  # side by side
_NAME_LETTERS = 18


def mean_cells(comparison: Comparison, sign: int) -> dict[str, str]:
    """By method. The best is bold, and a mark shows a significant difference from the reference."""
    told = comparison.against_each().query("significant").set_index("other").effect
    means, cells = comparison.means.dropna().map(lambda mean: round(mean, 3)), {}
    for method, mean in means.items():
        best = sign * mean == (sign * means).max()
        cells[method] = rf"$\mathbf{{{mean:z.3f}}}$" if best else f"${mean:z.3f}$"
        if method in told:
            cells[method] += r"\rlap{$^\dagger$}" if told[method] > 0 else r"\rlap{$^\ddagger$}"
    return cells


def marks_caption(comparisons: list[Comparison], labels: dict[str, str]) -> list[str]:
    """What the means rest on, and what their marks say."""
    lines = [latex(line) for c in comparisons for line in left_out(c, labels)]
    if not any(c.tested and len(c.pairs) for c in comparisons):
        untested = ["There are too few datasets to test differences."] * (len(labels) > 1)
        return [*dict.fromkeys(lines), *untested]
    if not any(c.can_tell_apart for c in comparisons):
        few = "With so many methods, the datasets are too few for a significant difference."
        return [*dict.fromkeys(lines), few]
    reference = ", or without its results, ".join(
        dict.fromkeys(
            latex(labels[c.focal]) if c.focal and c.focal in c.ranks else "the method ranked first"
            for c in comparisons
        )
    )
    return [
        *dict.fromkeys(lines),
        rf"$^\dagger$Significantly worse and $^\ddagger$significantly better than {reference}: "
        rf"both Friedman's test and Wilcoxon's signed-rank test give $p < {ALPHA}$, the latter "
        "after Holm's correction over all pairs of methods at that budget and search.",
    ]


def comparison_tex(comparisons: list[Comparison], labels: dict[str, str], metric: Metric) -> str:
    """The methods stand in their order at random search's largest budget."""
    last = [c for c in comparisons if c.search == "random"][-1]
    methods = list(dict.fromkeys([*last.ranks.index, *labels]))
    tested = any(c.tested and len(c.pairs) for c in comparisons)
    body: list[str] = []
    for part in even_parts(comparisons, _MOST_BUDGETS):
        body += [r"\par\medskip"] * bool(body) + _block(part, methods, labels, metric.sign, tested)
    units = " or ".join(map(str, sorted({c.units for c in comparisons})))
    caption = [
        f"Expected best {latex(metric.label)}: its mean (the best in bold), the mean rank "
        f"(1 is best) and the wins (first places, shared in a tie) over {units} independent "
        f"dataset{'s' * (units != '1')}.",
        *["Bayesian search counts its initial random tries too."] * (comparisons[-1] is not last),
        *marks_caption(comparisons, labels),
        *["The column $p$ is Wilcoxon's against ``ref.'', after Holm's correction."] * tested,
    ]
    label = f"tab:comparison-{metric.slug}"
    return "\n".join([PREAMBLE, *table("\n".join(caption), label, body, len(comparisons) > 1), ""])


def _block(
    comparisons: list[Comparison], methods: list[str], labels: dict, sign: int, tested: bool
) -> list[str]:
    heads = ["Mean", "Rank", "Wins", *["$p$"] * tested]

    def spans(titles: list[tuple[str, int]]) -> list[str]:
        cells, rules, first = [""], "", 2
        for title, budgets in titles:
            cells.append(rf"\multicolumn{{{(width := budgets * len(heads))}}}{{c}}{{{title}}}")
            rules += rf"\cmidrule(lr){{{first}-{first + width - 1}}}"
            first += width
        return [row(cells), rules]

    rows = {method: [stacked(labels[method], _NAME_LETTERS)] for method in methods}
    for c in comparisons:
        means, p = mean_cells(c, sign), c.against_each().set_index("other").p_holm
        for method, cells in rows.items():
            if method not in c.ranks:
                cells += ["--"] * len(heads)
                continue
            cells += [means[method], f"{c.ranks[method]:.2f}", str(c.wins[method])]
            cells += [_p(p[method]) if method in p else "ref."] * tested
    searches = groupby(SEARCHES[c.search] for c in comparisons)
    lines = [
        *spans([(search, len([*budgets])) for search, budgets in searches]),
        *spans([(tries(c.t), 1) for c in comparisons]),
        row(["Method", *heads * len(comparisons)]),
        r"\midrule",
        *map(row, rows.values()),
    ]
    if any(c.friedman_p >= 0 for c in comparisons):
        cells = [rf"\multicolumn{{{len(heads)}}}{{r}}{{{_p(c.friedman_p)}}}" for c in comparisons]
        lines += [r"\midrule", row(["Friedman's $p$", *cells])]
    return tabular("l" + "r" * len(heads) * len(comparisons), lines, padding=2.5)


def _p(p: float) -> str:
    return p_value(p).replace("<", "$<$") if p >= 0 else "--"
