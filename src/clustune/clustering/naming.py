"""Short names for clusters, from their traits."""

from collections.abc import Iterator

from clustune.clustering.portraits import Portrait
from clustune.errors import InputError

_TRAITS_IN_A_NAME = 2
_MARKERS_IN_A_NAME = 3
_MOST_CHARACTERS = 48  # unless it takes more to tell two clusters apart
_LONGEST_TRAIT = 40
_STEM = 4  # Words that start with the same so many letters say the same.
_LONGEST_GIVEN = 200


def distinct_names(
    portraits: dict[int, Portrait], settled: dict[int, str], by_class: bool
) -> dict[int, str]:
    """`settled` names come first. The others are the shortest that no earlier cluster has."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for number in sorted(portraits, key=lambda number: number not in settled):
        offered = [settled[number]] if number in settled else []
        offered = offered or list(_offers(portraits[number], by_class))
        stem = offered[0] if offered else plain_name(number)
        offered.append(f"{stem} ({number})" if offered else stem)
        names[number] = next((name for name in offered if name not in taken), f"{stem} [{number}]")
        taken.add(names[number])
    return dict(sorted(names.items()))


def plain_name(number: int) -> str:
    return f"cluster {number}"


def checked_name(name: object) -> str:
    text = name.strip() if isinstance(name, str) else ""
    if not 0 < len(text) <= _LONGEST_GIVEN or len(text.splitlines()) > 1:
        cause = f"{name!r} cannot name a cluster"
        raise InputError(cause, f"give one line of up to {_LONGEST_GIVEN} characters")
    return text


def _offers(portrait: Portrait, by_class: bool) -> Iterator[str]:
    if by_class and portrait.known_class:
        yield portrait.known_class
    phrases: dict[str, str] = {}
    for trait in portrait.traits:
        is_word = trait.marker and trait.name.islower() and trait.name.isalpha()
        subject = trait.name[:_STEM] if is_word else trait.name if trait.marker else trait.column
        phrases.setdefault(subject, _shortened(" ".join(trait.name.split())))
    parts = list(phrases.values())
    fewest = min(_MARKERS_IN_A_NAME if portrait.has_only_markers else _TRAITS_IN_A_NAME, len(parts))
    while fewest > 1 and len(", ".join(parts[:fewest])) > _MOST_CHARACTERS:
        fewest -= 1
    if parts:
        yield ", ".join(parts[:fewest])
        yield from (", ".join([*parts[:fewest], other]) for other in parts[fewest:])


def _shortened(phrase: str) -> str:
    """A survey's heading may be a whole question. Its answer comes last."""
    half = _LONGEST_TRAIT // 2
    return phrase if len(phrase) <= _LONGEST_TRAIT else f"{phrase[: half - 1]}…{phrase[-half:]}"
