"""Tables in booktabs' style. Cells are LaTeX already."""

import math
import re
import textwrap
from typing import TypeVar

from clustune.report.escape import latex

PREAMBLE = r"% Needs \usepackage{booktabs,graphicx}"
_T = TypeVar("_T")


def row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def stacked(text: str, letters: int, side: str = "l") -> str:
    """Users' text in lines of so many letters. They break at a slash too, as at a space."""
    lines = textwrap.wrap(re.sub(r"/(?=\S)", "/ ", text), letters)
    lines = [latex(line if "/ " in text else line.replace("/ ", "/")) for line in lines]
    if len(lines) < 2:
        return latex(text)
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def tabular(columns: str, lines: list[str], notes: str = "", padding: float = 3) -> list[str]:
    """`padding` is in points. It shrinks only if it would otherwise stick out."""
    return [
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\footnotesize\setlength{{\tabcolsep}}{{{padding}pt}}\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        *lines,
        r"\bottomrule" + notes,
        r"\end{tabular}}",
    ]


def table(caption: str, label: str | None, body: list[str], wide: bool) -> list[str]:
    """A float. Without a label it continues the one before, under the same number."""
    kind = "table*" if wide else "table"
    head = rf"\caption{{{caption}}}\label{{{label}}}"
    if label is None:
        head = rf"\addtocounter{{table}}{{-1}}\caption[]{{{caption}}}"
    return [rf"\begin{{{kind}}}[tp]", head, r"\smallskip\centering", *body, rf"\end{{{kind}}}"]


def even_parts(items: list[_T], most: int) -> list[list[_T]]:
    length = math.ceil(len(items) / math.ceil(len(items) / most))
    return [items[start : start + length] for start in range(0, len(items), length)]
