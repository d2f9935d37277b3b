"""Labels that cannot be scored against, or may not mean what they seem to."""

from dataclasses import replace

import numpy as np

from clustune.core.dataset import Dataset
from clustune.errors import STUDY, Caller, InputError, Setting

_CHANCE_OF_NO_REPEAT = 5  # Fewer labels than this may well all differ.


def with_usable_classes(data: Dataset, label: str | None, caller: Caller = STUDY) -> Dataset:
    """`label` names them in messages."""
    if data.y is None:
        return data
    known = data.y[data.y != ""]
    classes, what = np.unique(known), f"the label {label!r}" if label else "the label"
    way_out = "name the column that holds the classes, or give no label"
    if len(classes) == 1:
        raise InputError(f"{what} has one class, {str(classes[0])!r}; {way_out}")
    if len(classes) == len(known) >= _CHANCE_OF_NO_REPEAT:
        raise InputError(f"{what} differs on every row, as an id does; {way_out}")
    notes = []
    if 2 * len(classes) > len(known) >= 2 * _CHANCE_OF_NO_REPEAT:
        notes.append(f"{what} has {len(classes):,} classes in {len(known):,} rows; is it an id?")
    if count := np.isin(known, ["-1", "-1.0"]).sum():
        cause = f"-1 in {what} counts as a class ({count:,} rows)"
        unknown = Setting("missing_labels", ["-1"])
        notes.append(caller.word(cause, ["if it means unknown, leave those labels empty", unknown]))
    return replace(data, notes=(*data.notes, *notes))
