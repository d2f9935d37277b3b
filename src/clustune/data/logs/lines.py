"""A log's lines by their items. No result depends on the order of the lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clustune.data.columns.table import Column
from clustune.data.notation import as_text, cells_of
from clustune.data.options import find
from clustune.data.sheet import Sheet
from clustune.errors import InputError

_DIGITS = 12  # Those beyond are errors of rounding.


@dataclass(frozen=True)
class Lines:
    ids: pd.Series  # of the items, in order
    item: np.ndarray  # each line's place among them

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.item)

    def total(self, values: np.ndarray) -> np.ndarray:
        order = np.argsort(values)  # A sum's last digits depend on the order of its terms.
        return rounded(np.bincount(self.item[order], np.nan_to_num(values[order])))

    def mean(self, values: np.ndarray) -> np.ndarray:
        known = np.bincount(self.item, ~np.isnan(values))
        return rounded(self.total(values) / np.where(known > 0, known, np.nan))

    def each(self, values: np.ndarray, statistic: str) -> np.ndarray:
        return pd.Series(values).groupby(self.item).agg(statistic).to_numpy()

    def pairs(self, codes: np.ndarray) -> pd.DataFrame:
        """Each item's distinct values, with how many lines have them and one of those lines."""
        lines = np.flatnonzero(codes >= 0)
        keys = self.item[lines] * (codes.max() + np.int64(1)) + codes[lines]
        _, first, counts = np.unique(keys, return_index=True, return_counts=True)
        lines = lines[first]
        return pd.DataFrame({"item": self.item[lines], "line": lines, "count": counts})

    def distinct(self, codes: np.ndarray) -> np.ndarray:
        return np.bincount(self.pairs(codes)["item"], minlength=len(self.ids))

    def commonest(self, codes: np.ndarray) -> pd.DataFrame:
        """Of `pairs`, one for each item that has a value. In a tie, the log's commonest wins."""
        pairs = self.pairs(codes)
        pairs["overall"] = np.bincount(codes + 1)[codes[pairs["line"]] + 1]
        pairs = pairs.sort_values(["count", "overall"], ascending=False, kind="stable")
        return pairs.drop_duplicates("item")


def lines_of(sheet: Sheet, per: str) -> tuple[Sheet, Lines, list[str]]:
    """The lines that name an item, and a note on any others."""
    cells = sheet.with_cells(sheet.names).cells
    named = cells[find(per, cells)]
    text = cells_of(named)
    item, names = pd.factorize(text, sort=True)
    if not len(names):
        raise InputError(f"column {named.name!r} is empty", "name the column that has the items")
    if names.str.fullmatch(r"\d+").all():  # 9 comes before 10.
        places = np.argsort(np.argsort(names.str.len(), kind="stable"))
        item = np.append(places, -1)[item]
    kept = item >= 0
    log = Sheet(cells if kept.all() else cells[kept], None, sheet.ids, sheet.notation)
    ids = named[kept].iloc[np.unique(item[kept], return_index=True)[1]]
    ids = as_text(ids) if isinstance(ids.dtype, pd.CategoricalDtype) else ids
    said = f"left out {np.sum(~kept):,} line(s) with no {named.name!r}"
    return log, Lines(ids.reset_index(drop=True), item[kept]), [] if kept.all() else [said]


def codes_of(column: Column) -> np.ndarray:
    """A number for each distinct value, and -1 for a gap."""
    if isinstance(values := column.values, pd.Categorical):
        return values.codes.astype(int)
    hashes = pd.util.hash_pandas_object(pd.DataFrame(values), index=False)
    return np.where(column.kind.is_empty(values), -1, pd.factorize(hashes, sort=True)[0])


def rounded(values: np.ndarray) -> np.ndarray:
    scale = 10 ** (_DIGITS - np.ceil(np.log10(np.where(abs(values) > 1e-99, abs(values), 1))))
    return np.where(scale >= 1, np.round(values * scale) / scale, values)
