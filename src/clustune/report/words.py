"""Counts and lists as they stand in a sentence."""

from collections.abc import Iterable


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def tries(count: int, kind: str = "") -> str:
    """Such as "1 try" and "5 random tries"."""
    return counted(count, f"{kind} try".strip(), f"{kind} tries".strip())


def joined(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
