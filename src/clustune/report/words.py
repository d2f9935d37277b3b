"""Counts and lists as they stand in a sentence."""

from collections import Counter
from collections.abc import Iterable, Sequence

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


def grouped_loans(
    loans: Iterable[Sequence[str]], datasets: int
) -> list[tuple[str, list[str], str]]:
    """Each baseline with methods that it lent, and on how many datasets unless that is all."""
    groups: dict[tuple[str, int], list[str]] = {}
    for (baseline, method), count in Counter((loan[0], loan[1]) for loan in loans).items():
        groups.setdefault((baseline, count), []).append(method)
    return [
        (baseline, methods, f" on {count} of the {datasets} datasets" * (count < datasets))
        for (baseline, count), methods in groups.items()
    ]
