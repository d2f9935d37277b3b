"""The table of a paper: each method's expected best score on each dataset, with its interval."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from clustune.core.comparison import Comparison
from clustune.core.metric import Metric
from clustune.report.comparison_table import marks_caption, mean_cells
from clustune.report.escape import latex, spreadsheet
from clustune.report.latex import PREAMBLE, even_parts, row, stacked, table, tabular
from clustune.report.words import tries

_DIGITS = 3
_MOST_METHODS, _MOST_LINES = 7, 30  # on one page
_COLUMN_LETTERS, _LONGEST_NAME = 24, 56  # of a dataset's name, in a column and across a page
_METHOD_LETTERS, _ROW_LETTERS = 12, 106  # A column of scores is about ten letters wide.


@dataclass(frozen=True)
class Scores:
    curves: pd.DataFrame
    metric: Metric
    budgets: list[int]
    titles: dict[str, str]  # by dataset
    labels: dict[str, str]  # by method

    def _at(self, t: int) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
        """`eom`, `low` and `high` by dataset and method; and which are best, as printed."""
        rows = self.curves[(self.curves.search == "random") & (self.curves.t == t)]
        rows = rows.replace([np.inf, -np.inf], np.nan)
        parts = {
            part: rows.pivot(index="dataset", columns="method", values=part).reindex(
                index=list(self.titles), columns=list(self.labels)
            )
            for part in ("eom", "low", "high")
        }
        gains = self.metric.sign * parts["eom"].astype(float).round(_DIGITS)
        return parts, gains.eq(gains.max(axis=1), axis=0)

    def csv(self) -> str:
        header = ["metric", "t", "dataset"]
        header += [f"{m}{part}" for m in self.labels for part in ("", " low", " high")] + ["best"]
        rows = []
        for t in self.budgets:
            parts, best = self._at(t)
            for name in self.titles:
                numbers = [part.loc[name, m] for m in self.labels for part in parts.values()]
                winners = spreadsheet("; ".join(best.columns[best.loc[name]]))
                rows.append(
                    [spreadsheet(self.metric.label), t, spreadsheet(name), *numbers, winners]
                )
        frame = pd.DataFrame(rows, columns=[*map(spreadsheet, header)])
        return frame.to_csv(index=False, float_format="%.6g")

    def for_page(self) -> dict[str, Any]:
        """At the largest budget, with how far each score is behind the best on its dataset."""
        parts, best = self._at(t := self.budgets[-1])
        scores = parts["eom"].astype(float)
        gains = self.metric.sign * scores.map(lambda score: round(score, _DIGITS))
        behind = gains.rsub(gains.max(axis=1), axis=0)
        shades = (behind / behind.max(axis=None)).fillna(0)

        def cell(dataset: str, method: str) -> dict[str, Any] | None:
            if pd.isna(score := scores.at[dataset, method]):
                return None
            return {
                "score": f"{score:z.{_DIGITS}f}",
                "behind": None
                if best.at[dataset, method]
                else f"{-self.metric.sign * behind.at[dataset, method]:+.{_DIGITS}f}",
                "shade": f"{shades.at[dataset, method]:.2f}",
            }

        rows = {title: [cell(d, m) for m in self.labels] for d, title in self.titles.items()}
        return {"t": t, "methods": list(self.labels.values()), "rows": rows}

    def tex(self, comparison: Comparison, bands: str) -> str:
        """At the comparison's budget. What one page cannot hold goes on in further floats."""
        parts, best = self._at(comparison.t)

        def cell(dataset: str, method: str) -> str:
            eom, low, high = (part.loc[dataset, method] for part in parts.values())
            if pd.isna(eom):
                return "--"
            value = f"{eom:z.{_DIGITS}f}"
            value = rf"\mathbf{{{value}}}" if best.loc[dataset, method] else value
            if bands == "none" or pd.isna(low) or pd.isna(high):
                return f"${value}$"
            return f"${value}_{{{low:z.{_DIGITS}f}}}^{{{high:z.{_DIGITS}f}}}$"

        blocks = even_parts(list(self.labels), _MOST_METHODS)
        letters = min(_ROW_LETTERS - 10 * len(blocks[0]), _LONGEST_NAME)
        names = {name: stacked(title, letters) for name, title in self.titles.items()}
        ends = np.cumsum([name.count(r"\\") + 1 for name in names.values()])  # in lines
        pages = [
            [name for name, end in zip(names, ends, strict=True) if end in page]
            for page in even_parts(list(range(1, ends[-1] + 1)), _MOST_LINES)
        ]
        totals = {
            "Mean": mean_cells(comparison, self.metric.sign),
            "Mean rank": comparison.ranks.map("{:.2f}".format),
        }
        lines = [PREAMBLE]
        caption = self._caption(comparison, bands)
        label: str | None = f"tab:scores-{self.metric.slug}"
        wide = len(self.labels) > 2 or max(map(len, self.titles.values())) > _COLUMN_LETTERS
        for methods, datasets in product(blocks, pages):
            heads = (stacked(self.labels[m], _METHOD_LETTERS, "c") for m in methods)
            rows = [row(["Dataset", *heads]), r"\midrule"]
            rows += [row([names[d], *(cell(d, m) for m in methods)]) for d in datasets]
            if datasets is pages[-1] and len(names) > 1:
                rows.append(r"\midrule")
                rows += [row([n, *(by.get(m, "--") for m in methods)]) for n, by in totals.items()]
            body = [r"\renewcommand{\arraystretch}{1.3}"]
            body += tabular("l" + "c" * len(methods), rows)
            lines += table(caption, label, body, wide)
            caption, label = "Continued.", None
        return "\n".join([*lines, ""])

    def _caption(self, comparison: Comparison, bands: str) -> str:
        ends = "" if bands == "none" else rf", with the ends of its {bands} 95\% band"
        lines = [
            f"Expected best {latex(self.metric.label)} of {tries(comparison.t, 'random')}{ends}.",
            "The best in each row is bold.",
        ]
        if len(self.titles) > 1:
            if comparison.units < len(self.titles) - len(comparison.left_out):
                lines.append("In the mean and the mean rank, a family of datasets counts once.")
            lines += marks_caption([comparison], self.labels)
        return "\n".join(lines)
