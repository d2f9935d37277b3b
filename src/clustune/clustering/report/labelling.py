"""to_label.csv: the rows whose classes would help most, and the classes that are filled in."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from clustune.clustering.given import Given, heading_beside
from clustune.clustering.report.cells import shown_cells
from clustune.clustering.report.matching import NO_ROW, Matcher
from clustune.clustering.result import Result
from clustune.data.columns.labels import says_unknown
from clustune.data.columns.spelling import usual_spellings
from clustune.data.notation import as_text
from clustune.data.options import Options, find
from clustune.data.reading import read_file
from clustune.errors import InputError, listed

_LABEL = "label"
_FEWEST_LABELS = 2
_MOST_UNLABELLED = 20  # lines that are matched too, since they help to show that rows have moved
_START_AGAIN = "copy the labels to this clustering's to_label.csv"


def to_label(result: Result, given: Given, clusters: pd.DataFrame) -> pd.DataFrame:
    table = clusters.iloc[given.asked].drop(columns="confidence").assign(**{_LABEL: ""})
    cells = shown_cells(result, given, given.asked)
    data = pd.DataFrame(cells, table.index).rename(columns=partial(heading_beside, role="data"))
    return table.join(data, rsuffix=" (data)")


def read_labels(
    path: Path, result: Result, given: Given, clustered_at: float
) -> tuple[np.ndarray, list[str]]:
    """Each row's class, from this sheet or an earlier one, and notes. An unknown class is empty."""
    lines = _lines(path)
    matcher = Matcher(lines, result, given)
    if not matcher.has_evidence and path.stat().st_mtime < clustered_at:
        cause = "it names its rows by number alone, and is older than this clustering"
        raise InputError(cause, "save it again if no row has moved since", _START_AGAIN)
    is_filled = (lines[_LABEL] != "").to_numpy(bool)
    filled, places = lines[is_filled], matcher.places()[is_filled]
    is_lost = places == NO_ROW
    lost = f"its row {listed(filled['row'][is_lost], 5)} does not match one row that was clustered"
    if 2 * is_lost.sum() >= len(filled):
        raise InputError(lost, _START_AGAIN, "keep only its ids and labels if those are right")
    labels = pd.Series(filled[_LABEL].to_numpy(object), places)[~is_lost]
    if (labels.groupby(level=0).nunique() > 1).any():
        raise InputError("a row has two labels", "keep one")

    classes = np.full(len(given.keys), "", object)
    if result.model.require_search("labels").guided:
        classes[:] = result.require_rows("labels").table.classes
    classes[labels.index] = labels.to_numpy()
    classes = pd.Series(classes).replace(usual_spellings(pd.Series(classes))).to_numpy()
    if (classes != "").sum() < _FEWEST_LABELS:
        raise InputError("only one row has a label", "label some more")
    notes = [f"Left out {is_lost.sum()} of {path.name}: {lost}."] if is_lost.any() else []
    return classes.astype(str), [f"Used {(classes != '').sum()} labels.", *notes]


def _lines(path: Path) -> pd.DataFrame:
    cells = read_file(path, Options(header=True)).cells
    lines = pd.DataFrame({name: as_text(cells[name]) for name in cells})
    lines = lines.rename(columns={find(name, lines): name for name in ("row", _LABEL)})
    lines[_LABEL] = lines[_LABEL].mask(lines[_LABEL].map(says_unknown).astype(bool), "")
    is_blank = (lines[_LABEL] == "").to_numpy(bool)
    if is_blank.all():
        copies = sorted(path.parent.glob("to_label-*.csv"))
        earlier = [f"give an earlier sheet: {listed(copies)}"] if copies else []
        cause = f"its column {_LABEL!r} is empty"
        raise InputError(cause, "write a class beside each row you know", *earlier)
    return lines[~is_blank | (is_blank.cumsum() <= _MOST_UNLABELLED)]
