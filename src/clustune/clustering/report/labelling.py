"""to_label.csv: the rows whose classes would help most, and the classes that are filled in."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from clustune.clustering.given import Given, heading_beside
from clustune.clustering.report.cells import shown_cells
from clustune.clustering.result import Result
from clustune.data.notation import as_text
from clustune.data.options import Options, find
from clustune.data.reading import read_file
from clustune.errors import InputError

_LABEL = "label"
_FEWEST_LABELS = 2


def to_label(result: Result, given: Given, clusters: pd.DataFrame) -> pd.DataFrame:
    table = clusters.iloc[given.asked].drop(columns="confidence").assign(**{_LABEL: ""})
    cells = shown_cells(result, given, given.asked)
    data = pd.DataFrame(cells, table.index).rename(columns=partial(heading_beside, role="data"))
    return table.join(data, rsuffix=" (data)")


def has_new_labels(path: Path, keys: pd.DataFrame, used: np.ndarray | None) -> bool:
    """Whether someone may have worked on it since it was written."""
    try:
        filled = _filled(path)
    except InputError:  # Only a program that wrote it anew could have left it unreadable.
        return path.is_file()
    known = set() if used is None else set(zip(keys["row"], used, strict=True))
    return not set(zip(filled["row"], filled[_LABEL], strict=True)) <= known


def read_labels(path: Path, keys: pd.DataFrame, earlier: np.ndarray | None) -> np.ndarray:
    """Each row's class, which is empty where it is unknown."""
    filled = _filled(path)
    if filled.empty:
        raise InputError(
            f"its column {_LABEL!r} is empty", "write a class beside each row you know"
        )
    places = pd.Index(keys["row"]).get_indexer(filled["row"])
    if (places < 0).any():
        row = filled["row"].iloc[places.argmin()]
        raise InputError(f"there is no row {row}", "fill in this clustering's to_label.csv")
    if (filled.groupby("row")[_LABEL].nunique() > 1).any():
        raise InputError("a row has two labels", "keep one")
    _check_ids(filled, keys.iloc[places])
    classes = np.full(len(keys), "", object) if earlier is None else earlier.astype(object)
    classes[places] = filled[_LABEL].to_numpy(object)
    if (classes != "").sum() < _FEWEST_LABELS:
        raise InputError("only one row has a label", "label some more")
    return classes.astype(str)


def _filled(path: Path) -> pd.DataFrame:
    cells = read_file(path, Options(header=True)).cells
    table = pd.DataFrame({name: as_text(cells[name]) for name in cells})
    table = table.rename(columns={find(name, table): name for name in ("row", _LABEL)})
    table = table[table[_LABEL] != ""]
    if not (numbered := table["row"].str.isdecimal()).all():
        cause = f"{table['row'][~numbered].iloc[0]!r} is not the number of a row"
        raise InputError(cause, "leave the column 'row' as it was")
    return table.astype({"row": int})


def _check_ids(filled: pd.DataFrame, keys: pd.DataFrame) -> None:
    """A spreadsheet may rewrite some ids, but another file's rows differ in nearly all."""
    if (name := keys.columns[-1]) != "row" and name in filled:
        mine, theirs = (table[name].astype(str).str.lstrip("'0") for table in (keys, filled))
        rounded = theirs.str.contains("E+", regex=False).to_numpy(bool)
        if not ((mine.to_numpy() == theirs.to_numpy()) | rounded).any():
            cause = f"its {name!r} does not match the rows that were clustered"
            raise InputError(cause, "fill in this clustering's to_label.csv")
