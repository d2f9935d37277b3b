"""A method's search space, as a sentence in LaTeX."""

from typing import Any

from clustune.core.space import is_symbol
from clustune.report.escape import latex
from clustune.report.words import joined

_SYMBOLS = {"n": "$n$", "sqrt_n": r"$\lceil\sqrt{n}\rceil$", "k": "$k$"}


def space_in_words(space: dict[str, Any], fixed: dict[str, Any]) -> str:
    """`space` is as a study states it."""
    parts = [f"{_name(name)} {_dimension(stated)}" for name, stated in space.items()]
    parts += [f"{_name(name)} fixed at {_value(value)}" for name, value in fixed.items()]
    return "; ".join(parts) or "its defaults"


def _dimension(stated: dict[str, Any]) -> str:
    if "choice" in stated:
        words = f"one of {_options(stated['choice'])}"
    else:
        low, high = map(_value, stated.get("int") or stated["float"])
        words = "a whole number " * ("int" in stated) + f"from {low} to {high}"
        words += " on a log scale" * bool(stated.get("log"))
    needs = [f"{_name(name)} is {_options(ok)}" for name, ok in stated.get("when", {}).items()]
    return f"{words}, if {joined(needs)}" if needs else words


def _options(values: Any) -> str:
    return joined(map(_value, values), "or") if isinstance(values, list) else _value(values)


def _value(value: Any) -> str:
    if is_symbol(value):
        return _SYMBOLS[value]
    return latex(f"{value:.10g}" if isinstance(value, float) else str(value))


def _name(parameter: str) -> str:
    return rf"\texttt{{{latex(parameter)}}}"
