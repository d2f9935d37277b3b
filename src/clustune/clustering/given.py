"""What `clustune cluster` was given, less the columns that it was told to leave out."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clustune.data.columns.amounts import Amounts
from clustune.data.columns.cells import LISTS, Cells, Source
from clustune.data.columns.dates import Dates
from clustune.data.columns.given_codes import GivenCodes, without_given_codes
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.odd_cells import missing_notes
from clustune.data.columns.table import Column, Table, to_table
from clustune.data.columns.vectors import Vectors
from clustune.data.notation import TEXT, as_text, to_numbers
from clustune.data.options import Options, find, folded
from clustune.data.sheet import Sheet
from clustune.errors import Note

_OWN_HEADINGS = re.compile(r"row|cluster|name|confidence|novel|label|(level|alternative) \d")
_BOUNDED = (Numbers, Amounts, Dates)
_MOST_LISTED = 10  # values
_TRUTH = {"true": True, "false": False}


@dataclass(frozen=True)
class Given:
    file: str
    sheet: Sheet  # the columns to cluster on
    keys: pd.DataFrame  # each row's place in the file, and its ids
    others: pd.DataFrame  # the columns to describe
    categories: list[str]  # those of them that were declared so
    decimal: Any  # if its user gave one
    asked: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # the rows to label
    notes: Sequence[Note] = ()  # on the columns to describe, when they are first read

    @classmethod
    def of(cls, file: str, sheet: Sheet, table: Table, options: Options) -> "Given":
        names = {name for column in table.columns for name in column.kind.names}
        cells = sheet.cells.drop(columns=[name for name in sheet.cells if name not in names])
        block = sheet.block
        if block and not names.issuperset(block.names):
            block = block.take(np.flatnonzero([name in names for name in block.names]))
        kept = Sheet(_plain(cells), block, notation=sheet.notation)
        wide = sheet.with_cells(options.describe).cells
        others = wide[list(dict.fromkeys(find(name, wide) for name in options.describe))]
        categories = [name for name in others if folded(name) in map(folded, options.categories)]
        given = cls(
            file, kept, row_keys(sheet, table.id_columns), others, categories, options.decimal
        )
        return given._settled(table.missing_codes, options.dates)

    def _settled(self, codes: GivenCodes, dates: str | None) -> "Given":
        """With described columns that read the same later, without these options."""
        others = _plain(without_given_codes(Sheet(self.others), codes).cells)
        table = replace(self, others=others)._read_others(dates)
        for column in table.columns:
            if isinstance(column.kind, Dates):
                others[column.kind.name] = pd.to_datetime(column.values[:, 0], unit="D")
        return replace(self, others=others, notes=missing_notes(table.odd))

    @cached_property
    def described(self) -> list[Column]:
        return self._read_others(None).columns

    def _read_others(self, dates: str | None) -> Table:
        options = Options(categories=self.categories, decimal=self.decimal, dates=dates, ids="none")
        return to_table(Sheet(self.others, notation=self.sheet.notation), options)

    def written(self, table: Table) -> Sheet:
        """The columns as pandas reads the file, for rules to run on; but amounts are numbers."""
        numbers = {
            name: values
            for column in table.columns
            if isinstance(column.kind, Numbers | Amounts) and not self.sheet.block
            for name, values in zip(column.kind.names, column.values.T, strict=True)
        }
        coded = {odd.name for odd in table.odd}
        cells = {}
        for name, dtype in self.sheet.cells.dtypes.items():
            if dtype == TEXT and name in numbers and name not in coded and not table.missing_codes:
                cells[name] = numbers[name]  # the usual case, and much quicker
            else:
                cells[name] = _as_pandas_reads(Cells(self.sheet.cells[name]), numbers.get(name))
        frame = pd.DataFrame(cells, self.sheet.cells.index, copy=False)
        return with_read_values(replace(self.sheet, cells=frame), table)


def with_read_values(sheet: Sheet, table: Table) -> Sheet:
    """With numbers and dates for their varied texts, of which a rule could only list some."""
    cells = sheet.cells.copy(deep=False)
    texts = set(cells.select_dtypes([object, "string"]))
    for kind, values in ((column.kind, column.values) for column in table.columns):
        for place, name in enumerate(kind.names if isinstance(kind, _BOUNDED) else []):
            if name not in texts or len(distinct := Cells(cells[name]).distinct) <= _MOST_LISTED:
                continue
            if not isinstance(kind, Dates):
                cells[name] = values[:, place]
            elif not distinct.str.match(r"\d{4}-\d\d-\d\d").all():  # Those compare as they are.
                cells[name] = pd.to_datetime(values[:, place], unit="D")
    return replace(sheet, cells=cells)


def row_keys(sheet: Sheet, id_columns: Sequence[str]) -> pd.DataFrame:
    keys, cells = pd.DataFrame({"row": sheet.places}), sheet.with_cells(id_columns).cells
    for name in id_columns:
        keys[heading_beside(name, "id")] = as_text(cells[name]).to_numpy(object)
    return keys


def heading_beside(heading: str, role: str) -> str:
    """A user's column must not pass for one that the results add."""
    return f"{heading} ({role})" if _OWN_HEADINGS.fullmatch(folded(heading)) else heading


def _as_pandas_reads(cells: Cells, numbers: np.ndarray | None) -> Any:
    if not cells.is_text or cells.is_categorical:
        return cells.stored
    # A code such as -999 is a gap among `numbers`, and a number to pandas.
    if numbers is not None and not (np.isnan(numbers).any() and cells.is_plain):
        return numbers
    if cells.is_plain:
        return to_numbers(cells.text, ".")
    if cells.distinct.str.lower().isin(_TRUTH).all():
        return cells.text.str.lower().map(_TRUTH)
    return cells.text.mask(cells.stored == "?", "?")


def _plain(cells: pd.DataFrame) -> pd.DataFrame:
    """With one type to a column, as Parquet needs. They read as they did."""
    plain = cells.copy(deep=False)
    for name in cells.columns[cells.dtypes == np.dtype(object)]:
        if not Cells(stored := cells[name]).holds_lists:
            plain[name] = as_text(stored)
        elif kind := Vectors.recognise(Cells(stored)):
            plain[name] = pd.Series(list(kind.read(Source(Sheet(cells)))), cells.index)
        else:
            plain[name] = as_text(stored.map(_list_as_text))
    return plain


def _list_as_text(cell: Any) -> Any:
    return json.dumps(list(map(str, cell)), ensure_ascii=False) if isinstance(cell, LISTS) else cell
