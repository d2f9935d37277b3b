"""The files of Stata and SAS."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from xopen import xopen

from clustune.core.size import MAX_ROWS, check_size
from clustune.data.options import Options
from clustune.data.sheet import Notation, Sheet


def read_stata(path: Path, options: Options) -> Sheet:
    with pd.read_stata(path, convert_categoricals=False, iterator=True) as reader:
        frame, labels = reader.read(), reader.value_labels()
        # Columns may share a set of labels, and pandas has no public way to tell which has which.
        for name, label_set in zip(frame, reader._lbllist, strict=True):
            if label_set in labels:
                frame[name] = _labelled(frame[name], labels[label_set])
    return _sheet(frame)


def _labelled(column: pd.Series, labels: Mapping[float | int, str]) -> pd.Series:
    """Categories if each code has a label of its own. A scale may label just its ends."""
    codes = sorted(column.dropna().unique())
    names = [labels[code] for code in codes if code in labels]
    if len(set(names)) < len(codes):
        return column
    return column.astype(pd.CategoricalDtype(codes, ordered=True)).cat.rename_categories(names)


def read_sas(path: Path, options: Options) -> Sheet:
    return _sheet(pd.read_sas(path, encoding="infer"))


def read_sas_transport(path: Path, options: Options) -> Sheet:
    from pyreadstat import read_xport  # pandas takes blanks in the last rows for padding.

    with xopen(path, "rb", threads=0) as file:
        frame, _ = read_xport(  # type: ignore[call-overload]
            file, encoding="ISO-8859-1", disable_datetime_conversion=True, row_limit=MAX_ROWS + 1
        )
    return _sheet(frame)


def _sheet(frame: pd.DataFrame) -> Sheet:
    check_size(*frame.shape)
    return Sheet(frame.reset_index(drop=True), notation=Notation(stores_numbers=True))
