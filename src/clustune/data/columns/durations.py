"""Lengths of time, as seconds."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.headings import says
from clustune.data.columns.kind import Quantity

MINUTE = 60
HOUR = 3600
DAY = 86_400
_YEAR = 365.25 * DAY
_UNITS = {
    "y|yrs?|years?": _YEAR,
    "mos?|months?": _YEAR / 12,
    "w|wks?|weeks?": 7 * DAY,
    "d|days?": DAY,
    "h|hrs?|hours?": HOUR,
    "m|mins?|minutes?": MINUTE,
    "s|secs?|seconds?": 1,
    "ms": 0.001,
}
_NUMBER = r"\d+(?:\.\d+|,\d\d?(?!\d))?"
_CLOCK = r"\+?(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?"
_PARTS = "".join(rf"(?:({_NUMBER}) ?(?:{names})(?![a-z])\.?,? ?(?:and )?)?" for names in _UNITS)
_SPELT = re.compile(rf"(-?)(?=\d){_PARTS}(?:{_CLOCK})?")
_ISO = re.compile(
    r"(-?)p(?=t?\d)(?:{0}y)?(?:{0}m)?(?:{0}w)?(?:{0}d)?(?:t(?:{0}h)?(?:{0}m)?(?:{0}s)?)?".format(
        f"({_NUMBER})"
    )
)
# Alone in a column, `5m` is metres or millions, `20s` an age, and years read best as they are.
_NO_PROOF = re.compile(r"-?[\d.,]+ ?([a-z]|mos?|months?|yrs?|years?|ms)\.?|p\d+[a-z]")
_NOT_MINUTES = r"hours?|hrs|hh? ?mm|sleep|slept|shift|flight|worked"


@dataclass(frozen=True)
class Durations(Quantity):
    pair: int = MINUTE  # what the 1 of `1:30` counts
    fractions: bool = False  # whether `59.8` is seconds, as it is beside `1:02.3`

    extremes = ("short", "long")
    one = "a duration"

    @property
    def description(self) -> str:
        return "durations" if self.pair == MINUTE else "durations, with 1:30 as 90 minutes"

    @classmethod
    def recognise(cls, cells: Cells) -> "Durations | None":
        fractions = any(re.fullmatch(r"\d+:\d\d[.,]\d+", cell) for cell in cells.sample)
        pair = HOUR if says(cells.name, _NOT_MINUTES) and not fractions else MINUTE
        kind = cls([cells.name], pair, fractions)
        spans = [cell.lower() for cell in cells.sample if kind._seconds(cell) is not None]
        return kind if 2 * len(spans) > len(cells.sample) and _prove_time(spans) else None

    def read(self, source: Source) -> np.ndarray:
        cells = source[self.name]
        if cells.stored.dtype.kind == "m":
            seconds = cells.stored / pd.Timedelta(seconds=1)
            return seconds.to_numpy(float, na_value=np.nan)[:, None]
        return cells.parsed(self._seconds)[:, None]

    def _seconds(self, cell: str) -> float | None:
        if self.fractions and re.fullmatch(r"\d\d?([.,]\d+)?", cell):
            return float(cell.replace(",", "."))
        return _seconds(cell, self.pair)

    def written(self, value: float, digits: int) -> str:
        if abs(value) < MINUTE:
            return f"{value:.{digits}g} s"
        left, parts = round(abs(value)), []
        for unit, seconds in {"d": DAY, "h": HOUR, "min": MINUTE, "s": 1}.items():
            count, left = divmod(left, seconds)
            parts += [f"{count} {unit}"] * bool(count)
        return "-" * bool(value < 0) + " ".join(parts[: digits - 1])


def _prove_time(spans: list[str]) -> bool:
    doubtful = [_NO_PROOF.fullmatch(span) for span in spans if span != "0"]
    if not all(doubtful):
        return True
    units = {match[1].rstrip("s") for match in doubtful if match and match[1]}
    # `2D` and `3D` are names, and `1m` beside `2y` is a month.
    return units == {"h"} or (len(units) > 1 and not {"m", "y"} <= units)


def _seconds(cell: str, pair: int) -> float | None:
    if cell == "0":
        return 0.0
    if not (match := _SPELT.fullmatch(cell.lower()) or _ISO.fullmatch(cell.lower())):
        return None
    sign, *counts = (part and part.replace(",", ".") for part in match.groups())
    total = sum(float(n) * unit for n, unit in zip(counts, _UNITS.values(), strict=False) if n)
    clock = 0.0
    if match.re is _SPELT and counts[-4]:
        first, second, third, fraction = counts[-4:]
        unit = HOUR if third or total else pair
        clock = int(first) * unit + int(second) * unit / 60 + int(third or 0) + float(fraction or 0)
    if sign and total:  # Python writes an hour ago as "-1 day, 23:00:00".
        return clock - total
    return -clock if sign else total + clock
