"""The files of Stata and SAS."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from clustune.core.size import MAX_ROWS, check_size
from clustune.data.options import Options
from clustune.data.sheet import Notation, Sheet


def read_stata(path: Path, options: Options) -> Sheet:
    from pyreadstat import read_dta

    # Only pandas reads quarters and months as dates, but it does not tell each column's labels.
    _, about = read_dta(path, metadataonly=True)
    check_size(about.number_rows or 0, len(about.column_names))
    frame = pd.read_stata(path, convert_categoricals=False)
    for name, labels in about.variable_value_labels.items():
        frame[name] = _labelled(frame[name], labels)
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

    frame, _ = read_xport(
        path, encoding="ISO-8859-1", disable_datetime_conversion=True, row_limit=MAX_ROWS + 1
    )
    return _sheet(frame)


def _sheet(frame: pd.DataFrame) -> Sheet:
    check_size(*frame.shape)
    return Sheet(frame.reset_index(drop=True), notation=Notation(stores_numbers=True))
