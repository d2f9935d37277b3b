"""What a file holds before its columns have kinds: a grid of cells, and then a sheet."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clustune.core.matrix import Matrix, dense, is_sparse
from clustune.data.limits import check_sparse_size
from clustune.data.options import Options, find, folded
from clustune.errors import InputError, Note, listed

Row = tuple[int, list[str]]  # its number in the file, and its cells


def row_list(numbers: Sequence[int], most: int = 12) -> str:
    return ", ".join(map(str, numbers[:most])) + ", ..." * (len(numbers) > most)


@dataclass(frozen=True)
class Notation:
    """How a format writes numbers."""

    decimal: str | None = "."  # its usual mark, if it has one
    stores_numbers: bool = False  # A number stored as one has a point, whatever text cells have.


@dataclass(frozen=True)
class Span:
    """Merged cells, whose value stands in the first."""

    rows: range  # their numbers in the file
    columns: range  # their places in a row, from 0


@dataclass(frozen=True)
class Grid:
    """Rows of cells, as a CSV file or a worksheet holds them."""

    rows: Iterable[Row]
    notation: Notation
    notes: Sequence[Note] = ()
    merged: Sequence[Span] = ()
    uncomputed: Sequence[tuple[int, int]] = ()  # the row and place of each formula with no value
    separator: str | None = None  # A worksheet has none.


@dataclass(frozen=True)
class Block:
    """Numbers that came as one matrix, dense or CSR. Their names may repeat, as genes' do."""

    X: Matrix
    names: list[str]
    chosen: bool = False  # whether the option `features` named the arrays that it is made of

    def places(self, wanted: Iterable[str]) -> np.ndarray:
        """Columns go by name or by position from 0."""
        names = np.array(self.names)
        places: list[int] = []
        for name in wanted:
            if name not in names and name.isdecimal() and int(name) < len(names):
                places.append(int(name))
            else:
                places += np.flatnonzero(names == find(name, self.names)).tolist()
        return np.array(list(dict.fromkeys(places)), int)

    def take(self, places: np.ndarray) -> "Block":
        return replace(self, X=self.X[:, places], names=[self.names[place] for place in places])

    def without(self, places: np.ndarray) -> "Block":
        return self.take(np.delete(np.arange(len(self.names)), places)) if len(places) else self


@dataclass(frozen=True)
class Sheet:
    """Named columns, with one row for each item."""

    cells: pd.DataFrame  # Its index is the row number that messages cite.
    block: Block | None = None  # Beside one, `cells` has only ids and labels.
    ids: Sequence[str] = ()  # the columns that, by the format, name the rows
    notation: Notation = Notation()
    declared: bool = False  # whether the file lists its features, as ARFF does
    left_out: Sequence[int] = ()  # the numbers of rows that were taken away
    notes: Sequence[Note] = ()

    @property
    def names(self) -> list[str]:
        return self.block.names if self.block else list(self.cells.columns)

    @property
    def places(self) -> np.ndarray:
        """Each row's place in its file's table, from 1."""
        rows = self.cells.index
        everything = rows.union(list(self.left_out)) if self.left_out else rows
        return everything.get_indexer(rows) + 1

    def noting(self, *notes: Note) -> "Sheet":
        return replace(self, notes=[*self.notes, *notes])

    def keep(self, kept: np.ndarray) -> "Sheet":
        block = self.block and replace(self.block, X=self.block.X[kept])
        left_out = [*self.left_out, *self.cells.index[~kept]]
        return replace(self, cells=self.cells[kept], block=block, left_out=left_out)

    def renamed(self, names: list[str]) -> "Sheet":
        if self.block:
            return replace(self, block=replace(self.block, names=names))
        return replace(self, cells=with_headings(self.cells, names))

    def with_cells(self, names: Iterable[str]) -> "Sheet":
        """With these columns among the cells, if the block has them."""
        if not self.block:
            return self
        places = self.block.places(name for name in names if name not in self.cells)
        moved = self.block.take(places)
        numbers = pd.DataFrame(dense(moved.X, "a column"), self.cells.index, moved.names)
        return replace(self, cells=self.cells.join(numbers), block=self.block.without(places))


def distinct_headings(frame: pd.DataFrame, options: Options, notes: list[Note]) -> pd.DataFrame:
    """A second `score` is `score.1`, as pandas names it. Dropping a heading drops all under it."""
    if frame.columns.is_unique:
        return frame
    for name, count in Counter(frame.columns).items():
        if count > 1 and options.label and folded(name) == folded(options.label):
            raise InputError(f"{count} columns are named {name!r}", "rename all but the label")
    dropped = frame.columns.map(folded).isin([folded(name) for name in options.drop])
    frame = frame.loc[:, ~(frame.columns.duplicated() & dropped)]
    names, taken = list(frame.columns), set(frame.columns)
    repeats = np.flatnonzero(frame.columns.duplicated())
    seen: Counter[str] = Counter()
    for place in repeats:
        heading = names[place]
        if options.transpose:  # A gene goes by its place in the file.
            names[place] = f"{heading} ({place + 1})"
        while names[place] in taken:
            seen[heading] += 1
            names[place] = f"{heading}.{seen[heading]}"
        taken.add(names[place])
    if len(repeats):
        notes.append(f"read the repeated heading(s) as {listed(names[i] for i in repeats)}")
    return frame.set_axis(names, axis=1)


def with_headings(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """It shares the cells, which `set_axis` would copy column by column."""
    frame = frame.copy(deep=False)
    frame.columns = list(names)
    return frame


def matrix_sheet(parts: list[Any], names: Any = None, chosen: bool = False) -> Sheet:
    """Dense or sparse matrices, side by side."""
    if any(part.dtype.kind == "c" for part in parts):
        raise InputError(
            "it holds complex numbers",
            "save their magnitudes",
            "their real and imaginary parts as columns",
        )
    if len({part.shape[0] for part in parts}) > 1:
        rows = ", ".join(str(part.shape[0]) for part in parts)
        raise InputError(f"the arrays have {rows} rows", "name only equally long ones")
    if any(map(is_sparse, parts)):
        X = _sparse_beside(parts)
    else:
        X = parts[0] if len(parts) == 1 and parts[0].ndim == 2 else np.column_stack(parts)
    if X.dtype.kind not in "biuf":
        return Sheet(pd.DataFrame(X).rename(columns=str))
    names = [str(name) for name in (range(X.shape[1]) if names is None else names)]
    return Sheet(pd.DataFrame(index=pd.RangeIndex(X.shape[0])), Block(X, names, chosen))


def _sparse_beside(parts: list[Any]) -> Matrix:
    from scipy import sparse

    parts = [sparse.csr_array(part) for part in parts]
    X = parts[0] if len(parts) == 1 else sparse.hstack(parts, format="csr")
    check_sparse_size(X.shape[0], X.nnz)
    X.check_format()  # scipy's routines trust the indices, which a damaged file may break.
    X = X if X.dtype == np.float64 else X.astype(np.float32, copy=False)
    X.sum_duplicates()
    return X
