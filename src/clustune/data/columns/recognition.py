"""The one place that decides which kind a column gets."""

from itertools import groupby

from clustune.data.columns.categories import Categories
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.dates import Dates
from clustune.data.columns.kind import Kind
from clustune.data.columns.near_numbers import refuse_near_numbers
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.prose import Prose
from clustune.data.columns.vectors import Vectors
from clustune.errors import Note

_FORMS: tuple[type[Kind], ...] = (Vectors, Numbers, Dates)  # The first that fits is taken.
_WORDS: tuple[type[Kind], ...] = (Prose, Categories)
KINDS = {kind.__name__: kind for kind in _FORMS + _WORDS}


def recognise(cells: Cells, notes: list[Note]) -> Kind:
    for form in _FORMS:
        if kind := form.recognise(cells, notes):
            return kind
    refuse_near_numbers(cells)
    return Prose.recognise(cells, notes) or Categories.recognise(cells, notes)


def declared_kinds(source: Source, categories: list[str], texts: list[str]) -> dict[str, Kind]:
    """Those that the file or its user has settled."""
    stored = [name for name in source.sheet.cells if source[name].is_categorical]
    kinds: dict[str, Kind] = {name: Categories([name], as_stored=True) for name in stored}
    kinds |= {name: Categories([name]) for name in categories}
    return kinds | {name: Prose([name]) for name in texts}


def join_neighbours(kinds: list[Kind]) -> list[Kind]:
    """Prose goes last, so that all of it is one text."""
    ordered = sorted(kinds, key=lambda kind: isinstance(kind, Prose))
    runs = (list(run) for _, run in groupby(ordered, type))
    return [kind for run in runs for kind in run[0].joined(run)]
