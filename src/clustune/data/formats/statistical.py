"""The files of Stata and SAS."""

from pathlib import Path

import pandas as pd

from clustune.core.size import check_size
from clustune.data.options import Options
from clustune.data.sheet import Notation, Sheet

_TRANSPORT_ZERO = 16.0**-65  # what pandas makes of a 0 in a SAS transport file


def read_stata(path: Path, options: Options) -> Sheet:
    frame = pd.read_stata(path)
    for name, column in frame.select_dtypes("category").items():
        # A measurement may have labels on a few of its values, such as "refused" on 99.
        if not all(isinstance(level, str) for level in column.cat.categories):
            frame[name] = column.astype(object)
    return _sheet(frame)


def read_sas(path: Path, options: Options) -> Sheet:
    return _sheet(pd.read_sas(path, encoding="infer"))


def read_sas_transport(path: Path, options: Options) -> Sheet:
    return _sheet(pd.read_sas(path, encoding="latin-1").replace(_TRANSPORT_ZERO, 0.0))


def _sheet(frame: pd.DataFrame) -> Sheet:
    check_size(*frame.shape)
    return Sheet(frame.reset_index(drop=True), notation=Notation(stores_numbers=True))
