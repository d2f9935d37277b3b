"""Turn a table into features and labels."""

from typing import Any

import pandas as pd

from clustune.dataset import Dataset
from clustune.errors import InputError, suggest


def to_dataset(frame: pd.DataFrame, entry: dict[str, Any]) -> Dataset:
    label, left_out = entry["label"], [*entry["drop"], *filter(None, [entry["label"]])]
    for column in left_out:
        if column not in frame:
            raise InputError(f"there is no column {column!r}; {suggest(column, frame.columns)}")
    features = frame.drop(columns=left_out)
    for column, values in features.items():
        if values.dtype.kind not in "biuf" or values.isna().any():
            raise InputError(f"column {column!r} must hold a number in every row; drop it")
    return Dataset(features.to_numpy(float), frame[label].to_numpy(str) if label else None)
