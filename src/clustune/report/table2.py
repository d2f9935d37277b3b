"""Table 2: each hyperparameter's main effect, in percent."""

import csv
import io
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

from clustune.report import escape
from clustune.report.latex import PREAMBLE, row, stacked, tabular

_PAPER_LABELS = {
    "batch_size": "batchSize",
    "branching_factor": "branch",
    "cluster_selection_epsilon": "eps",
    "init_size": "initSize",
    "linkage": "linkFunc",
    "max_iter": "maxIter",
    "max_no_improvement": "maxNoImprv",
    "min_cluster_size": "minClusterSize",
    "min_samples": "minPts",
    "n_clusters": "numClusters",
    "n_init": "nInit",
    "reassignment_ratio": "reassign",
}
_HEADS = ["Algorithm", "Hyperparameter"]
_HEAD_LETTERS = 11  # to a line, so that nine columns fit on a page


@dataclass(frozen=True)
class Table2:
    titles: list[list[str]]
    rows: list[list[str]]
    metric: str

    @classmethod
    def build(cls, importance: pd.DataFrame, layout: dict[str, Any]) -> "Table2":
        shares = importance.set_index(["dataset", "method", "parameters"]).share.to_dict()
        datasets, rows = layout["datasets"], []
        for method in layout["methods"]:
            labels = _PAPER_LABELS if method["built_in"] else {}
            for label, name in sorted((labels.get(p, p), p) for p in method["parameters"]):
                cells = [shares.get((d["name"], method["name"], name)) for d in datasets]
                rows.append([method["label"], label, *map(_percent, cells)])
        return cls([dataset["title"] for dataset in datasets], rows, layout["metric"])

    @property
    def note(self) -> str:
        return f"Percent of the variance of {self.metric}"

    @property
    def _header(self) -> list[str]:
        return [*_HEADS, *(", ".join(title) for title in self.titles)]

    def csv(self) -> str:
        text = io.StringIO()
        rows = [[*self._header, "Metric"], *([*row, self.metric] for row in self.rows)]
        writer = csv.writer(text, lineterminator="\n")
        writer.writerows(map(escape.spreadsheet, row) for row in rows)
        return text.getvalue()

    def md(self) -> str:
        header, *rows = ([*map(escape.markdown, row)] for row in (self._header, *self.rows))
        rule = ["---"] * len(_HEADS) + ["--:"] * len(self.titles)
        table = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
        return f"{table}\n{escape.markdown(self.note)}\n"

    def tex(self) -> str:
        """Without a float around it."""
        lines = []
        if any(len(title) > 1 for title in self.titles):
            corpora = groupby(title[0] if len(title) > 1 else "" for title in self.titles)
            spans = [rf"\multicolumn{{{len([*g])}}}{{c}}{{{escape.latex(n)}}}" for n, g in corpora]
            lines.append(row(["", "", *spans]))
        lines.append(row([*_HEADS, *(stacked(t[-1], _HEAD_LETTERS, "r") for t in self.titles)]))
        for method, knobs in groupby(self.rows, key=lambda cells: cells[0]):
            lines.append(r"\midrule")
            for place, (_, *cells) in enumerate(knobs):
                lines.append(row([*map(escape.latex, ["" if place else method, *cells])]))
        note = rf"\multicolumn{{{len(self._header)}}}{{l}}{{{escape.latex(self.note)}}}"
        body = tabular("ll" + "r" * len(self.titles), lines, note)
        return "\n".join([PREAMBLE, *body, ""])


def _percent(share: float | None) -> str:
    if share is None:
        return "missing"
    return "undefined" if pd.isna(share) else f"{100 * share:.1f}"
