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


def printable(text: str) -> str:
    """Stop a terminal from acting on control characters."""
    return "".join(char if char.isprintable() else " " for char in text)


def spreadsheet(text: str) -> str:
    """Stop a spreadsheet from running a CSV cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(table: pd.DataFrame) -> str:
    """Ids stay as they were, unless a spreadsheet would run them."""
    table = table.rename(columns=spreadsheet)
    for name in table.select_dtypes(exclude=["number", "bool", "datetime"]):
        table[name] = _guarded(table[name])
    if "confidence" in table:
        table["confidence"] = table["confidence"].round(3)
    return table.to_csv(index=False, lineterminator="\n")


def joining_notes(keys: pd.DataFrame) -> list[str]:
    """Say which of these ids `as_csv` changes, since they no longer equal those of their file."""
    notes = []
    for name, ids in keys.select_dtypes(exclude=["number", "bool", "datetime"]).items():
        if len(changed := ids[_guarded(ids) != ids.fillna("").to_numpy(object)]):
            notes.append(
                f"{len(changed):,} id(s) in {name!r}, such as {changed.iloc[0]!r}, gain an "
                "apostrophe so that no spreadsheet runs them; to join with your file, "
                "use the column 'row', which counts its rows from 1"
            )
    return notes


def _guarded(cells: pd.Series) -> np.ndarray:
    places, texts = pd.factorize(cells.fillna(""))
    numbers = pd.to_numeric(pd.Series(texts), errors="coerce").notna()
    return np.where(numbers, texts, texts.map(spreadsheet))[places]
