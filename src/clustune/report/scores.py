"""The table of a paper: each method's expected best score on each dataset, with its interval."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from clustune.report.escape import latex, spreadsheet
from clustune.report.latex import PREAMBLE, tabular

_DIGITS = 3


@dataclass(frozen=True)
class Scores:
    curves: pd.DataFrame
    metric: str
    sign: int
    budgets: list[int]
    titles: dict[str, str]  # by dataset
    labels: dict[str, str]  # by method

    def _at(self, t: int) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
        """`eom`, `low` and `high` by dataset and method; and which are best, as printed."""
        rows = self.curves[(self.curves.search == "random") & (self.curves.t == t)]
        parts = {
            part: rows.pivot(index="dataset", columns="method", values=part).reindex(
                index=list(self.titles), columns=list(self.labels)
            )
            for part in ("eom", "low", "high")
        }
        gains = self.sign * parts["eom"].astype(float).round(_DIGITS)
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
                rows.append([spreadsheet(self.metric), t, spreadsheet(name), *numbers, winners])
        table = pd.DataFrame(rows, columns=[*map(spreadsheet, header)])
        return table.to_csv(index=False, float_format="%.6g")

    def for_page(self) -> dict[str, Any]:
        """At the largest budget, with how far each score is behind the best on its dataset."""
        parts, best = self._at(t := self.budgets[-1])
        scores = parts["eom"].astype(float)
        gains = self.sign * scores.map(lambda score: round(score, _DIGITS))
        behind = gains.rsub(gains.max(axis=1), axis=0)
        shades = (behind / behind.max(axis=None)).fillna(0)

        def cell(dataset: str, method: str) -> dict[str, Any] | None:
            if pd.isna(score := scores.at[dataset, method]):
                return None
            return {
                "score": f"{score:z.{_DIGITS}f}",
                "behind": None
                if best.at[dataset, method]
                else f"{-self.sign * behind.at[dataset, method]:+.{_DIGITS}f}",
                "shade": f"{shades.at[dataset, method]:.2f}",
            }

        rows = {title: [cell(d, m) for m in self.labels] for d, title in self.titles.items()}
        return {"t": t, "methods": list(self.labels.values()), "rows": rows}

    def tex(self) -> str:
        """At the largest budget."""
        parts, best = self._at(t := self.budgets[-1])

        def cell(dataset: str, method: str) -> str:
            eom, low, high = (part.loc[dataset, method] for part in parts.values())
            if pd.isna(eom):
                return "--"
            value = f"{eom:z.{_DIGITS}f}"
            value = rf"\mathbf{{{value}}}" if best.loc[dataset, method] else value
            ends = "" if pd.isna(low) else f"_{{{low:z.{_DIGITS}f}}}^{{{high:z.{_DIGITS}f}}}"
            return f"${value}{ends}$"

        header = [f"{latex(self.metric)}, best of {t}", *map(latex, self.labels.values())]
        rows = [
            [latex(title), *(cell(d, m) for m in self.labels)] for d, title in self.titles.items()
        ]
        note = "% The expected best of so many random tries, with the ends of its 95% interval."
        return "\n".join([PREAMBLE, note, *tabular("l" + "r" * len(self.labels), header, rows)])
