"""What a column's heading says, word by word."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")


def words_of(heading: str) -> list[str]:
    """`pickupHour`, `PICKUP_HOUR` and `Pickup hour` have the same."""
    return [word.casefold() for word in _WORD.findall(heading)]


def says(heading: str, pattern: str) -> bool:
    """Whether some whole words of it match."""
    return bool(re.search(rf"\b(?:{pattern})\b", " ".join(words_of(heading))))
