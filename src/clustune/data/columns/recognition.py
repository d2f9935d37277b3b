"""The one place that decides which kind a column gets."""

from collections.abc import Callable
from enum import Enum
from itertools import groupby

import pandas as pd

from clustune.data.columns.amounts import Amounts
from clustune.data.columns.bands import recognise_bands
from clustune.data.columns.categories import Categories
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.choices import Choices
from clustune.data.columns.codes import Codes
from clustune.data.columns.cycles import Cycle, TimesOfDay
from clustune.data.columns.dates import ORDERS, Dates, possible_orders
from clustune.data.columns.durations import Durations
from clustune.data.columns.kind import Kind
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.odd_cells import OddCells, misfit
from clustune.data.columns.places import Places
from clustune.data.columns.prose import Prose
from clustune.data.columns.vectors import Vectors


class Purpose(Enum):
    """How much may be read into a number."""

    CLUSTERING = "its heading may make it an hour or a latitude"
    STUDY = "it stays a number, unless it is a code"
    BENCHMARK = "it stays as its source declares it"


_NOTATIONS: list[type[Kind]] = [Vectors, TimesOfDay, Durations, Amounts, Choices]
_FIRST: dict[Purpose, list[type[Kind]]] = {
    Purpose.CLUSTERING: [Codes, Cycle, Numbers, Dates],
    Purpose.STUDY: [Codes, Numbers, Dates],
    Purpose.BENCHMARK: [Numbers, Dates],
}
_OTHERS: list[type[Kind]] = [Places, Prose, Categories]
KINDS = {kind.__name__: kind for kind in _FIRST[Purpose.CLUSTERING] + _NOTATIONS + _OTHERS}


def recognise(cells: Cells, purpose: Purpose) -> tuple[Kind, OddCells | None]:
    """The first kind that nearly all cells have; or else prose, or categories.

    If most cells of those categories have a kind, the others come with them.
    """
    if purpose is Purpose.CLUSTERING and cells.stored.dtype.kind == "m":
        return Durations([cells.name]), None  # For a study they are numbers of days.
    candidates: list[Callable[[Cells], Kind | None]] = [
        *(kind.recognise for kind in _FIRST[purpose]),
        recognise_bands,
        *(kind.recognise for kind in _NOTATIONS),
        Numbers.among_others,
    ]
    first_misfit = None
    for kind in filter(None, (candidate(cells) for candidate in candidates)):
        if not (odd := misfit(kind, cells)):
            return kind, None
        first_misfit = first_misfit or odd
    prose = None if first_misfit else Prose.recognise(cells)
    return prose or Categories([cells.name]), first_misfit


def has_notation(cells: Cells) -> bool:
    """Whether it holds amounts, dates or the like, which are neither names nor prose."""
    may_have = cells.holds_lists or (cells.is_text and not cells.is_plain)
    kinds: list[type[Kind]] = [Dates, *_NOTATIONS]
    return may_have and any(kind.recognise(cells) for kind in kinds)


def may_be_text(cells: Cells) -> bool:
    return cells.is_text and not cells.is_categorical and not has_notation(cells)


def declared_kinds(source: Source, categories: list[str], texts: list[str]) -> dict[str, Kind]:
    """Those that the file or its user has settled."""
    types = source.sheet.cells.dtypes
    stored = [name for name, dtype in types.items() if isinstance(dtype, pd.CategoricalDtype)]
    kinds: dict[str, Kind] = {name: Categories([name], as_stored=True) for name in stored}
    kinds |= {name: Categories([name]) for name in categories}
    return kinds | {name: Prose([name]) for name in texts}


def with_settled_dates(kinds: list[Kind], source: Source, given: str | None) -> list[Kind]:
    """A column of dates that leaves their order open has that of the file's others."""
    dated = [source[kind.name] for kind in kinds if isinstance(kind, Dates)]
    possible = [possible_orders(cells) for cells in dated if cells.is_text]
    proven = {orders[0] for orders in possible if len(orders) == 1} - {"ymd"}
    usual = ORDERS[given] if given else proven.pop() if len(proven) == 1 else None
    return [k.settled(source[k.name], usual) if isinstance(k, Dates) else k for k in kinds]


def with_places(kinds: list[Kind], source: Source) -> list[Kind]:
    """A place stands where its latitude stood."""
    numbers = [kind.name for kind in kinds if isinstance(kind, Numbers)]
    places = {place.names[0]: place for place in Places.among(numbers, source)}
    longitudes = {place.names[1] for place in places.values()}
    return [places.get(kind.name, kind) for kind in kinds if kind.name not in longitudes]


def join_neighbours(kinds: list[Kind]) -> list[Kind]:
    """Prose goes last, so that all of it is one text."""
    ordered = sorted(kinds, key=lambda kind: isinstance(kind, Prose))
    runs = (list(run) for _, run in groupby(ordered, type))
    return [kind for run in runs for kind in run[0].joined(run)]
