"""The conditions that rules are made of, each as pandas' `query` reads it."""

import keyword
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

_CUTS = 40
_WIDEST_GAPS = 4  # are cut too, as a rare group may lie beyond one
_MOST_LEVELS = 40
_ISO_DATE = r"\d{4}-\d\d-\d\d.*"


@dataclass(frozen=True)
class Condition:
    column: str
    test: str
    value: Any = None

    def __str__(self) -> str:
        name = quoted(self.column)
        if self.test == "contains":
            return f"{name}.str.contains({self.value!r}, case=False, regex=False, na=False)"
        if self.test in ("isna", "notna"):
            return f"{name}.{self.test}()"
        if self.test in ("in", "not in"):
            if len(self.value) == 1:
                return f"{name} {'==' if self.test == 'in' else '!='} {self.value[0]!r}"
            return f"{name} {self.test} {list(self.value)!r}"
        return f"{name} {self.test} {self.value!r}"

    def holds(self, values: pd.Series) -> np.ndarray:
        if self.test in ("<=", ">") and values.dtype == np.float64:  # far sooner than by pandas
            return (np.less_equal if self.test == "<=" else np.greater)(values.values, self.value)
        match self.test:
            case "<=":
                found = values <= self.value
            case ">":
                found = values > self.value
            case "==":
                found = values == self.value
            case "in":
                found = values.isin(self.value)
            case "not in":
                found = ~values.isin(self.value)
            case "contains":
                found = values.str.contains(self.value, case=False, regex=False, na=False)
            case _:
                found = getattr(values, self.test)()
        return found.to_numpy(bool, na_value=False)


def quoted(name: str) -> str:
    is_plain = name.isidentifier() and name.isascii() and not keyword.iskeyword(name)
    return name if is_plain else f"`{name.replace('`', '``')}`"


def can_be_queried(values: pd.Series) -> bool:
    try:
        values.head(1).to_frame().query(str(Condition(str(values.name), "isna")))
    except Exception:  # Its parser fails on some headings, and in many ways.
        return False
    return True


def conditions_on(values: pd.Series) -> list[Condition]:
    """Those that may serve any cluster."""
    name, known = str(values.name), values.dropna()
    found = [Condition(name, test) for test in ("isna", "notna")] if values.hasnans else []
    for bound in _bounds(known):
        found += [Condition(name, "<=", bound), Condition(name, ">", bound)]
    if known.dtype.kind in "iuf" and known.nunique() <= _MOST_LEVELS // 4:
        found += [
            Condition(name, "==", _plain(value)) for value in known.unique() if value % 1 == 0
        ]
    for level in levels_of(values):
        found += [Condition(name, "in", (level,)), Condition(name, "not in", (level,))]
    return found


def levels_of(values: pd.Series) -> list[Any]:
    if values.dtype.kind not in "Ob":
        return []
    plain = values[[isinstance(value, str | int | float | np.generic) for value in values]]
    counts = plain.dropna().value_counts()[:_MOST_LEVELS]
    return [np.asarray(level).item() for level in counts.index[counts > 1]]


def _bounds(known: pd.Series) -> list[Any]:
    if known.dtype.kind in "iuf":
        numbers = np.sort(known.to_numpy(float))
        steps = np.unique(numbers[np.isfinite(numbers)])
        places = np.searchsorted(steps, _quantiles(numbers))
        places = np.union1d(places, np.argsort(-np.diff(steps), kind="stable")[:_WIDEST_GAPS])
        return [_roundest(*steps[at : at + 2]) for at in places if at + 1 < len(steps)]
    if known.dtype.kind == "M":
        return sorted(set(_quantiles(np.sort(known.dt.strftime("%Y-%m-%d").to_numpy(str)))))
    is_text = known.dtype != "category" and pd.api.types.infer_dtype(known) == "string"
    if is_text and known.str.fullmatch(_ISO_DATE).all():
        return sorted(set(_quantiles(np.sort(known.str[:10].to_numpy(str)))))
    return []


def _quantiles(ordered: np.ndarray) -> list[Any]:
    return ordered[:: len(ordered) // _CUTS + 1].tolist()


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is at least `low` and under `high`."""
    for digits in range(1, 17):
        for value in (low, (low + high) / 2):
            if low <= (rounded := float(f"{value:.{digits}g}")) < high:
                return _plain(rounded)
    return float(low)


def _plain(value: float) -> float:
    return int(value) if value % 1 == 0 and abs(value) < 1e15 else float(value)
