"""Spot categories that may be one, spelt in several ways."""

import re
from collections.abc import Iterable
from unicodedata import combining, normalize

import pandas as pd

from clustune.errors import listed

_SHORT = {"y": "yes", "n": "no", "m": "male", "f": "female"}
_MOST = 1000
_GENOTYPE = re.compile(r"(([a-z])\2)+")


def usual_spellings(values: pd.Series) -> dict[str, str]:
    """For words that come in lower case, capitalized or in capitals: the commonest of those."""
    forms: dict[str, list[str]] = {}
    for value in values.value_counts().sort_index().nlargest(_MOST).index:
        plain = value in (value.lower(), value.upper(), value.title(), value.capitalize())
        if plain and len(value) > 1 and not _GENOTYPE.fullmatch(value.lower()):
            forms.setdefault(value.lower(), []).append(value)
    return {other: usual for usual, *others in forms.values() for other in others}


def spelling_notes(name: object, values: Iterable[object]) -> list[str]:
    """These are not merged: `AA`, `Aa` and `aa` are three genotypes."""
    distinct = sorted(set(map(str, values)) - {""})
    first: dict[str, str] = {}
    alike: dict[str, None] = {}
    for value in distinct if len(distinct) <= _MOST else []:
        for form in sorted(_forms(value)):
            if (other := first.setdefault(form, value)) != value:
                alike |= dict.fromkeys([other, value])
    note = (
        f"in column {name!r}, {listed(alike, 6)} differ only in case or spelling, and count as "
        "different; correct the file if they are the same"
    )
    return [note] * bool(alike)


def _forms(value: str) -> set[str]:
    """The bare value, and what dropping a letter leaves, which a typing slip shares with it."""
    plain = "".join(c for c in normalize("NFKD", value.casefold()) if not combining(c))
    bare = re.sub(r"(?<=[^\W\d_])[\s_.-]+(?=[^\W_])|\.$", "", plain)
    forms = {_SHORT.get(bare, bare)}
    # "type A" and "type B" are a letter apart on purpose.
    if bare.isalpha() and 4 <= len(bare) <= 40 and re.search(r"([a-z]{3}|[A-Z]{4})$", value):
        forms |= {bare[:i] + bare[i + 1 :] for i in range(1, len(bare))}
    return forms
