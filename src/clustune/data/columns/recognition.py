"""The one place that decides which kind a column gets."""

from enum import Enum
from itertools import groupby

from clustune.data.columns.amounts import Amounts
from clustune.data.columns.categories import Categories
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.choices import Choices
from clustune.data.columns.codes import Codes
from clustune.data.columns.cycles import Cycle, TimesOfDay
from clustune.data.columns.dates import Dates
from clustune.data.columns.durations import Durations
from clustune.data.columns.kind import Kind
from clustune.data.columns.near_numbers import are_bands, refuse_near_numbers
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.places import Places
from clustune.data.columns.prose import Prose
from clustune.data.columns.vectors import Vectors
from clustune.errors import Note


class Purpose(Enum):
    """How much may be read into a number."""

    CLUSTERING = "its heading may make it an hour or a latitude"
    STUDY = "it stays a number, unless it is a code"
    BENCHMARK = "it stays as its source declares it"


Kinds = tuple[type[Kind], ...]

# In each, the first that fits is taken.
_FIRST: dict[Purpose, Kinds] = {
    Purpose.CLUSTERING: (Codes, Cycle, Numbers, Dates),
    Purpose.STUDY: (Codes, Numbers, Dates),
    Purpose.BENCHMARK: (Numbers, Dates),
}
_NOTATIONS: Kinds = (Vectors, TimesOfDay, Durations, Amounts, Choices)
_OTHERS: Kinds = (Places, Prose, Categories)
KINDS = {kind.__name__: kind for kind in _FIRST[Purpose.CLUSTERING] + _NOTATIONS + _OTHERS}


def recognise(cells: Cells, purpose: Purpose, notes: list[Note]) -> Kind:
    kinds = _FIRST[purpose]
    if purpose is Purpose.CLUSTERING and cells.stored.dtype.kind == "m":
        kinds = (Durations,)  # For a study they are numbers of days.
    if kind := _first_that_fits(kinds, cells, notes):
        return kind
    if are_bands(cells):
        return Categories([cells.name])
    if kind := _first_that_fits(_NOTATIONS, cells, notes):
        return kind
    refuse_near_numbers(cells)
    return Prose.recognise(cells, notes) or Categories.among_words(cells, notes)


def has_notation(cells: Cells) -> bool:
    """Whether it holds amounts, vectors or the like, which are neither names nor prose."""
    may_have = cells.holds_lists or (cells.is_text and not cells.is_plain)
    return may_have and bool(_first_that_fits(_NOTATIONS, cells, []))


def may_be_text(cells: Cells) -> bool:
    return cells.is_text and not cells.is_categorical and not has_notation(cells)


def _first_that_fits(kinds: Kinds, cells: Cells, notes: list[Note]) -> Kind | None:
    return next(filter(None, (kind.recognise(cells, notes) for kind in kinds)), None)


def declared_kinds(source: Source, categories: list[str], texts: list[str]) -> dict[str, Kind]:
    """Those that the file or its user has settled."""
    stored = [name for name in source.sheet.cells if source[name].is_categorical]
    kinds: dict[str, Kind] = {name: Categories([name], as_stored=True) for name in stored}
    kinds |= {name: Categories([name]) for name in categories}
    return kinds | {name: Prose([name]) for name in texts}


def with_places(kinds: list[Kind], source: Source, notes: list[Note]) -> list[Kind]:
    """A place stands where its latitude stood."""
    numbers = [kind.name for kind in kinds if isinstance(kind, Numbers)]
    places = {place.names[0]: place for place in Places.among(numbers, source, notes)}
    longitudes = {place.names[1] for place in places.values()}
    return [places.get(kind.name, kind) for kind in kinds if kind.name not in longitudes]


def join_neighbours(kinds: list[Kind]) -> list[Kind]:
    """Prose goes last, so that all of it is one text."""
    ordered = sorted(kinds, key=lambda kind: isinstance(kind, Prose))
    runs = (list(run) for _, run in groupby(ordered, type))
    return [kind for run in runs for kind in run[0].joined(run)]
