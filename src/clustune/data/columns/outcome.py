"""What segments are made for: a number, a yes or no, or a class."""

from dataclasses import dataclass

import numpy as np

from clustune.data.columns.categories import Categories
from clustune.data.columns.dates import Dates
from clustune.data.columns.kind import Kind, Quantity, Values
from clustune.errors import InputError

_MOST_CLASSES = 20
_FEWEST_ROWS = 30
_YES = {"yes", "y", "true", "t", "1", "ja", "oui", "si", "sí", "sim"}


@dataclass(frozen=True)
class Outcome:
    name: str
    classes: list[str]  # none for a number; of two classes, the one whose share is told
    values: np.ndarray  # by row and class, or the number; NaN where it is unknown

    @property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.values[:, 0])


def as_outcome(kind: Kind, values: Values) -> Outcome:
    if isinstance(kind, Categories):
        outcome = _of_classes(kind.name, np.asarray(kind.texts(values)))
    elif isinstance(kind, Quantity) and values.shape[1] == 1 and not isinstance(kind, Dates):
        outcome = _of_numbers(kind.name, values[:, 0].astype(float))
    else:
        cause = f"the outcome {kind.name!r} holds {kind.description}"
        raise InputError(cause, "give a number, a yes or no, or a class")
    if (known := outcome.known.sum()) < _FEWEST_ROWS:
        cause = f"the outcome {kind.name!r} is known on {known} row(s)"
        raise InputError(cause, f"give it on {_FEWEST_ROWS} at least", "only describe it")
    if not np.ptp(outcome.values[outcome.known]):
        if known < len(outcome.known):
            cause = f"the outcome {kind.name!r} has one value, and is blank on the other rows"
            raise InputError(cause, "if a blank means no, write No or 0 there")
        raise InputError(f"the outcome {kind.name!r} is the same on every row", "choose another")
    return outcome


def telling_side(commoner: str, rarer: str) -> str:
    """Of two classes, the one whose share is told. Unless one says yes, the rarer is the news."""
    return commoner if commoner.lower() in _YES else rarer


def _of_numbers(name: str, numbers: np.ndarray) -> Outcome:
    if len(distinct := np.unique(numbers[~np.isnan(numbers)])) != 2:
        return Outcome(name, [], numbers[:, None])
    is_higher = np.where(np.isnan(numbers), np.nan, numbers == distinct[1])
    return Outcome(name, [f"{distinct[1]:g}"], is_higher[:, None])


def _of_classes(name: str, texts: np.ndarray) -> Outcome:
    classes, counts = np.unique(texts[texts != ""], return_counts=True)
    if len(classes) > _MOST_CLASSES:
        cause = f"the outcome {name!r} has {len(classes):,} classes"
        raise InputError(cause, f"join them into {_MOST_CLASSES} at most")
    told = classes[np.argsort(-counts, kind="stable")].tolist() or [""]
    told = [telling_side(*told)] if len(told) == 2 else told
    return Outcome(name, told, np.where((texts == "")[:, None], np.nan, texts[:, None] == told))
