"""Counts and lists as they stand in a sentence."""

from collections.abc import Iterable

from clustune.core.comparison import Gaps


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def tries(count: int, kind: str = "") -> str:
    """Such as "1 try" and "5 random tries"."""
    return counted(count, f"{kind} try".strip(), f"{kind} tries".strip())


def joined(parts: Iterable[str], word: str = "and") -> str:
    *others, last = parts
    return f"{', '.join(others)} {word} {last}" if others else last


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def left_out_lines(gaps: Gaps) -> list[str]:
    """To stand beside every rank and mean, since leaving out its failures flatters a method."""
    datasets: dict[tuple[str, ...], list[str]] = {}
    for dataset, methods in gaps.items():
        datasets.setdefault(tuple(methods), []).append(dataset)
    return [
        f"This leaves out {joined(names)}, where {joined(methods)} "
        f"{'has' if len(methods) == 1 else 'have'} no result."
        for methods, names in datasets.items()
    ]
