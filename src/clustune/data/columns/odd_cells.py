"""The one rule for cells that are not of their column's kind: if they are few, they are missing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clustune.core.matrix import is_sparse
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Kind, Quantity, Values
from clustune.data.columns.numbers import Numbers
from clustune.data.notation import MISSING, NO_ANSWER, cells_of, refusal
from clustune.errors import InputError, Rank, Remark, Remedy, Setting, listed

# These say that there is no value, so they never count against a kind.
_PLACEHOLDER = rf"{NO_ANSWER}|[\W_]+|xx+|#.*[!?]|n[./ ]? ?[cdkr]\.?|dk|k\.? ?a\.?|[-+]?inf(inity)?"
_FEW = 0.1  # of the cells, or of their distinct values
_FEW_LATER = 0.25
_FEWEST_TO_REFUSE = 5  # odd cells in a later table, which may be a single row
_MOST_LABELS = 12  # distinct values, which lose little by being categories
_FEW_BESIDE_LABELS = 0.05
_LABEL = r"\d+[^\W\d].*|[A-Z]"  # as `3b` and `U` are
_NAMED = 3  # values in a note
_LONGEST_NAMED = 30


@dataclass(frozen=True)
class OddCells:
    """The cells of one column that hold something, but no value of its kind."""

    kind: Quantity
    cells: pd.Series  # their text, by row

    @property
    def name(self) -> str:
        return str(self.cells.name)

    @cached_property
    def unreadable(self) -> pd.Series:
        """Those that are not read as a code for a missing value, either."""
        return self.cells[~self.kind.are_codes(self.cells)]

    @cached_property
    def unexplained(self) -> pd.Series:
        """Those that may hold something else: they are no usual way to say that there is none."""
        return self.unreadable[~self.unreadable.str.lower().str.fullmatch(_PLACEHOLDER)]

    def are_few_in(self, column: Cells, share: float = _FEW) -> bool:
        """One word may fill many rows, and many slips a few."""
        odd = self.unexplained
        rows = column.stored.count() if column.holds_lists else column.text.count()
        rows -= len(self.cells) - len(odd)
        if len(odd) <= share * rows or len(odd) == 1 < rows / 4:
            return True
        if column.holds_lists or len(odd) >= (0.4 + share) * rows:
            return False
        return bool(odd.nunique() <= share * len(column.distinct))

    @property
    def worst(self) -> pd.Series:
        return next(
            cells for cells in (self.unexplained, self.unreadable, self.cells) if len(cells)
        )

    def refusal(self, *remedies: Remedy) -> InputError:
        cells = self.worst
        return refusal(cells, self.kind.fault(cells.iloc[0]), "correct it", *remedies)


def odd_cells(kind: Kind, values: Values, source: Source) -> Iterator[OddCells]:
    """Of each column that `kind` has read as these values."""
    if not isinstance(kind, Quantity):
        return
    if is_sparse(values):
        gaps = values.tocoo()
        holed = np.unique(gaps.col[np.isnan(gaps.data)])
    else:
        holed = np.flatnonzero(np.isnan(values[:, : len(kind.names)]).any(axis=0))
    for place in holed:
        name, own = kind.names[place], values[:, [place]] if len(kind.names) > 1 else values
        empty = np.isnan(own.toarray() if is_sparse(own) else own).all(axis=1)
        stored = source.stored(name)
        held = np.asarray(stored.array[empty], object)
        if all(isinstance(cell, str) and cell in MISSING for cell in held[~pd.isna(held)]):
            continue  # the usual case, and much quicker to test
        stored = stored[empty].dropna()
        stored = stored.astype(str) if stored.dtype == np.float32 else stored  # in its few digits
        if len(stored) and len(cells := cells_of(stored).dropna()):
            yield OddCells(kind, cells.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True))


def misfit(kind: Kind, cells: Cells) -> OddCells | None:
    """The cells that keep a column from being of this kind, if any do."""
    if not isinstance(kind, Quantity) or cells.holds_numbers or cells.numbers is not None:
        return None
    source = Source.of(some := cells.some)
    odd = next(odd_cells(kind, kind.read(source), source), None)
    return None if odd is None or (odd.are_few_in(some) and not _are_labels(odd, some)) else odd


def _are_labels(odd: OddCells, column: Cells) -> bool:
    """Among a few values that repeat, `3b` or `none` is one more of them, and no slip."""
    if column.holds_lists or len(column.distinct) > min(_MOST_LABELS, len(column.text) / 2):
        return False
    words, fitting = odd.unexplained, len(column.distinct) - odd.cells.nunique()
    common = len(words) >= _FEW_BESIDE_LABELS * column.text.count() and len(words) > 1
    return fitting < 2 or common or bool(words.str.fullmatch(_LABEL).any())


def refuse_other_kind(odd: OddCells, column: Cells) -> None:
    """A later table's column must still hold what the first table's did."""
    if len(odd.unexplained) >= _FEWEST_TO_REFUSE and not odd.are_few_in(column, _FEW_LATER):
        raise odd.refusal()


def misfit_note(odd: OddCells) -> Remark:
    others = _named(odd.worst)
    said = f"read {{}} as categories, since {others} cannot be read as {odd.kind.description}"
    remedy = Setting("missing_codes", {odd.name: ["WORD"]}, "if a word there means no value")
    return Remark(said, [odd.name], (remedy,))


def missing_notes(found: Iterable[OddCells]) -> list[Remark]:
    """One for all the columns that have the same odd values; the most cells first."""
    alike: dict[str, list[OddCells]] = defaultdict(list)
    for odd in found:
        alike[_named(odd.cells)].append(odd)
    counts = {values: sum(len(odd.cells) for odd in group) for values, group in alike.items()}
    notes = []
    for values in sorted(counts, key=lambda values: -counts[values]):
        first, count = alike[values][0], counts[values]
        said = f"in {{}}, took {values} for missing ({count:,} cell{'s' * (count > 1)})"
        is_guess = isinstance(first.kind, Numbers) and first.unreadable.empty
        undo = [Setting("missing_codes", {first.name: []}, "if it is a real value")] * is_guess
        notes.append(Remark(said, [odd.name for odd in alike[values]], (*undo,), Rank.CHANGES))
    return notes


def _named(cells: pd.Series) -> str:
    values = cells.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    values = [*sorted(values[:_NAMED]), *values[_NAMED:]]
    return listed((v[:_LONGEST_NAMED] + "…" * (len(v) > _LONGEST_NAMED) for v in values), _NAMED)
