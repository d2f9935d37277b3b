"""Find the rows that the lines of a to_label.csv stand for, though the file may have changed since.

A line goes by its id. Where that does not settle it, it goes by the cells that it shows.
"""

import numpy as np
import pandas as pd

from clustune.clustering.given import Given, heading_beside
from clustune.clustering.report import resaved
from clustune.clustering.result import Result
from clustune.data.columns.table import Column
from clustune.data.notation import TEXT
from clustune.data.options import folded

NO_ROW = -1
_PAIRS_AT_ONCE = 20_000_000  # of a line and a row that it may stand for


class Matcher:
    """`lines` holds text, and has a column `row`."""

    def __init__(self, lines: pd.DataFrame, result: Result, given: Given) -> None:
        self._lines, self._keys = lines, given.keys
        self._headings = {_heading(name): name for name in lines}
        self._ids = [name for name in given.keys if name != "row" and self._has(name)]
        columns = given.described + result.require_rows("labels").columns
        self._columns = [(c, shared) for c in columns if (shared := self._shared_headings(c))]

    @property
    def has_evidence(self) -> bool:
        """Whether the lines say more of their rows than their numbers."""
        return bool(self._ids or self._columns)

    def places(self) -> np.ndarray:
        """Each line's row, from 0, or NO_ROW if it has none or could have several."""
        everything = np.arange(len(self._keys))
        numbers = pd.to_numeric(self._lines["row"].astype(object), errors="coerce")
        expected = pd.Index(self._keys["row"]).get_indexer(numbers)
        places, candidates = np.full(len(expected), NO_ROW), {}
        only_count = all(_is_counter(self._keys[name]) for name in self._ids)
        for line, rows in enumerate(self._rows_by_id()):
            if rows is not None and len(rows) == 1:
                expected[line] = rows[0]
                if not (only_count and self._columns):
                    places[line] = rows[0]
                    continue
            candidates[line] = everything if rows is None or only_count else rows
        lines = list(candidates)
        places[lines] = self._by_cells(lines, list(candidates.values()), expected[lines])
        return places

    def _by_cells(
        self, lines: list[int], candidates: list[np.ndarray], expected: np.ndarray
    ) -> np.ndarray:
        """Among rows that look the same, the `expected` one is right only if no row has moved."""
        own = [
            rows[rows.searchsorted(place) : rows.searchsorted(place, "right")]
            for rows, place in zip(candidates, expected, strict=True)
        ]
        stayed = np.array([len(rows) > 0 for rows in self._narrowed(lines, own)], bool)
        if stayed.all():
            return expected
        found, step = [], max(_PAIRS_AT_ONCE // len(self._keys), 1)
        for start in range(0, len(lines), step):
            found += self._narrowed(lines[start : start + step], candidates[start : start + step])
        if not any(len(found[at]) for at in np.flatnonzero(~stayed)):
            return np.where(stayed, expected, NO_ROW)
        return np.array([rows[0] if len(rows) == 1 else NO_ROW for rows in found])

    def _narrowed(self, lines: list[int], candidates: list[np.ndarray]) -> list[np.ndarray]:
        """Those that show the same cells as their line."""
        for column, shared in self._columns:
            for heading, name in shared.items():
                is_wanted = np.zeros(len(self._keys), bool)
                for rows in candidates:
                    is_wanted[rows] = True
                if not is_wanted.any():
                    return candidates
                values, within = column.values[np.flatnonzero(is_wanted)], is_wanted.cumsum() - 1
                same = resaved.agreeing(
                    self._lines[name].iloc[lines].tolist(),
                    column.kind.shown(values, [heading])[heading],
                    [within[rows] for rows in candidates],
                )
                candidates = [rows[kept] for rows, kept in zip(candidates, same, strict=True)]
        return candidates

    def _rows_by_id(self) -> list[np.ndarray | None]:
        """The sorted rows that have each line's ids, or None if it has no id that can be read."""
        found: list[np.ndarray | None] = [None] * len(self._lines)
        for name in self._ids:
            cells = self._lines[self._headings[_heading(name)]].map(resaved.plain)
            owners = _owners(self._keys[name], {*cells, *cells.str.removesuffix(".0")} - {""})
            for line, cell in enumerate(cells):
                rows = owners.get(cell) or owners.get(cell.removesuffix(".0"), [])
                if rows or (cell and not resaved.is_mangled(cell)):
                    own, so_far = np.unique(rows).astype(int), found[line]
                    found[line] = own if so_far is None else np.intersect1d(so_far, own)
        return found

    def _shared_headings(self, column: Column) -> dict[str, str]:
        """Its headings that the lines have too, each with its name there."""
        shared, wanted = {}, [resaved.plain(name).removesuffix(" (data)") for name in self._lines]
        for heading in column.kind.shown(column.values[:0], [*self._lines, *wanted]):
            for name in (f"{heading} (data)", heading_beside(heading, "data")):
                if self._has(name) and name not in self._ids:
                    exact = name in self._lines  # Two headings may differ only in case.
                    shared[heading] = name if exact else self._headings[_heading(name)]
                    break
        return shared

    def _has(self, name: str) -> bool:
        return _heading(name) in self._headings


def _heading(name: str) -> str:
    return folded(resaved.plain(name))


def _owners(ids: pd.Series, wanted: set[str]) -> dict[str, list[int]]:
    """The rows whose id is a `wanted` cell, or becomes one in a spreadsheet."""
    written = pd.Series([resaved.plain(str(one)) for one in ids], dtype=TEXT)
    owners: dict[str, list[int]] = {}
    for forms in (written, resaved.as_number_is_saved(written)):
        for row, form in forms[forms.isin(wanted)].items():
            owners.setdefault(form, []).append(row)
    return owners


def _is_counter(ids: pd.Series) -> bool:
    """Ids that count the rows, as pandas and R add them, are dealt afresh when a row goes."""
    first = str(ids.iloc[0])
    return first in ("0", "1") and all(str(one) == str(n) for n, one in enumerate(ids, int(first)))
