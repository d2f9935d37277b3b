"""How a file is to be read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal
from unicodedata import normalize

from clustune.errors import InputError, suggest


@dataclass(frozen=True)
class Options:
    """The reading keys of a dataset's entry, which `config.DatasetEntry` has validated."""

    label: str | None = None
    labels: str | None = None
    features: Sequence[str] = ()
    drop: Sequence[str] = ()
    describe: Sequence[str] = ()  # No key: these are left out, to be compared by cluster.
    text: Sequence[str] = ()
    categories: Sequence[str] = ()
    categorical: str | None = None
    partial_labels: bool = False
    missing: str = "refuse"
    header: bool | Sequence[str] | None = None
    decimal: str | Mapping[str, str] | None = None
    sheet: str | None = None
    layer: str | None = None
    transpose: bool = False
    totals: str = "refuse"
    missing_labels: Sequence[str] = ()
    missing_codes: Any = ()  # values, or values by a pattern of headings
    dates: str | None = None
    id: Sequence[str] = ()  # No key: these name the rows.
    weights: str | None = None  # No key, as for the next two: each names a column with that role.
    outcome: str | None = None
    per: str | None = None
    # No key: which ids are left out. Prose, or a category that repeats, is only a suspected one.
    ids: Literal["suspected", "certain", "none"] = "suspected"

    @classmethod
    def of(cls, entry: dict[str, Any]) -> "Options":
        keys = {field.name for field in fields(cls)}
        return cls(**{key: value for key, value in entry.items() if key in keys})


def folded(name: object) -> str:
    """A name without what people do not count as part of it: case, spacing, form of accents."""
    return " ".join(normalize("NFKC", str(name)).casefold().replace("_", " ").split())


def find(name: str, available: Iterable[Any], what: str = "column") -> str:
    names = [str(candidate) for candidate in available]
    matches = [name] if name in names else [n for n in names if folded(n) == folded(name)]
    if len(matches) != 1:
        raise InputError(f"there is no {what} {name!r}", suggest(name, names))
    return matches[0]
