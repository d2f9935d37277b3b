"""Keep users' text as text in each output format."""

import re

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
