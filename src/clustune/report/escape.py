"""Keep users' text as text in each output format."""

import re

import numpy as np
import pandas as pd

_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a line break, these two would be read as its arguments.
    "*": "{*}",
}


def latex(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)


def markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def spreadsheet(text: str) -> str:
    """Stop a spreadsheet from running a CSV cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(table: pd.DataFrame) -> str:
    """Ids stay as they were, unless a spreadsheet would run them."""
    table = table.rename(columns=spreadsheet)
    for name in table.select_dtypes(exclude=["number", "bool", "datetime"]):
        places, texts = pd.factorize(table[name].fillna(""))
        numbers = pd.to_numeric(pd.Series(texts), errors="coerce").notna()
        table[name] = np.where(numbers, texts, texts.map(spreadsheet))[places]
    return table.round({"confidence": 3}).to_csv(index=False, lineterminator="\n")
