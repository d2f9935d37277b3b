"""Hours, weekdays, months and bearings, as places on a circle: the last is next to the first."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustune.data.columns.calendar import MONTHS, WEEKDAYS, place_of_name
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.headings import says, words_of
from clustune.data.columns.kind import Members, Profile, Quantity
from clustune.data.columns.missing_codes import ANY_CODE
from clustune.data.columns.numbers import read_numbers
from clustune.data.columns.traits import Contrast, Trait, of_shares

_HOURS = 24
_WEEKDAYS = 7
_MONTHS = 12
_DEGREES = 360
_CIRCLES = {
    _HOURS: "hours of the day",
    _WEEKDAYS: "days of the week",
    _MONTHS: "months",
    _DEGREES: "compass bearings",
}
_HEADINGS = {
    _HOURS: "hour|hr|hour of (the )?day|hourofday|time of day|stunde|heure|hora",
    _WEEKDAYS: "week ?day|wday|dow|day (of )?(the )?week|dayofweek|wochentag",
    _MONTHS: "month|mnth|month of (the )?year|monat|mois|mes",
}
_AFTER_THE_NAME = r"( (num|number|no|utc|local|\d+|of \w+))?"
_OF_AN_AMOUNT = (
    "per|a|an|each|every|last|past|previous|this|next|in|by|is|age|tenure|total|count|avg|mean"
    "|duration|term|lead|lag|credit|elapsed|times|visits|orders|days|hours|number of"
)
_OF_A_BEARING = (
    r"bearing|azimuth|azim|heading|aspect|orientation|course over ground|wd|wdir"
    r"|wind ?(gust ?)?(dir\w*|deg\w*)|dir|direction"
)
_NOT_A_BEARING = "hours?|minutes?|times?|count|length|speed|ratio|number|id|fee|price|enrol\\w*"
_NAMES = {_WEEKDAYS: WEEKDAYS, _MONTHS: MONTHS}
_COMPASS = [
    "N",
    "NNE",
    "NE",
    "ENE",
    "E",
    "ESE",
    "SE",
    "SSE",
    "S",
    "SSW",
    "SW",
    "WSW",
    "W",
    "WNW",
    "NW",
    "NNW",
]
_FEWEST_VALUES = 3  # Two are as far apart on a circle as on a line.
# Traits are arcs of these lengths, which start at each step round the circle.
_ARCS = {
    _HOURS: (1, 3, 5, 8, 12),
    _WEEKDAYS: (1, 2, 3, 5),
    _MONTHS: (1, 2, 3, 4, 6),
    _DEGREES: (30, 60, 90, 120, 180),
}
_DEGREES_IN_A_STEP = 15

_TIME = re.compile(r"(\d\d?)(?::([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)? ?(?:([ap])\.?m\.?)?", re.I)
_OF_A_CLOCK = (
    r"start\w*|begin\w*|end|ended|arriv\w*|arr|depart\w*|dep|at|clock|of day|hour|open\w*|clos\w*"
    r"|pickup|dropoff|bed ?time|wake\w*|login|check ?(in|out)|timestamp|uhrzeit|heure|hora"
)
_OF_A_DURATION = (
    r"dur\w*|dauer|elapsed|length|moving|resting|spent|taken|wait\w*|delay|lap|split|pace|total"
    r"|run ?time|finish|chip|hours|minutes|mins?|mm ss|handl\w*|talk|hold|response|travel|on|to"
)


@dataclass(frozen=True)
class Cycle(Quantity):
    period: int
    first: int = 0  # the number of Monday or January
    named: bool = False  # whether its values are shown by name

    one_scale = True

    @property
    def features(self) -> list[str]:
        return [self.name] * 2

    @property
    def description(self) -> str:
        return f"{_CIRCLES[self.period]}, on a circle"

    @property
    def _step(self) -> int:
        return _DEGREES_IN_A_STEP if self.period == _DEGREES else 1

    @classmethod
    def recognise(cls, cells: Cells) -> "Cycle | None":
        return cls._by_numbers(cells) or cls._by_names(cells)

    @classmethod
    def _by_numbers(cls, cells: Cells) -> "Cycle | None":
        period = _period_named(cells.name)
        if not period or not (cells.is_text or cells.holds_numbers):
            return None
        numbers = pd.unique(read_numbers(cells))
        outside = (numbers < 0) | (numbers > period)
        real = numbers[~np.isnan(numbers) & ~(outside & np.isin(numbers, ANY_CODE))]
        if len(real) < _FEWEST_VALUES or real.min() < 0 or not period / 2 < real.max() <= period:
            return None
        if period in _NAMES and ((real % 1).any() or np.ptp(real) == period):
            return None
        first = int(real.min() > 0 if period == _MONTHS else real.max() == _WEEKDAYS)
        return cls([cells.name], period, first, named=period == _MONTHS)

    @classmethod
    def _by_names(cls, cells: Cells) -> "Cycle | None":
        if not cells.is_text or cells.is_plain or len(cells.sample) < _FEWEST_VALUES:
            return None
        periods = [*_NAMES, *[_DEGREES] * (_period_named(cells.name) == _DEGREES)]
        for period in periods:
            kind = cls([cells.name], period, first=int(period == _MONTHS), named=True)
            known = sum(kind._named(cell) is not None for cell in cells.sample)
            if known >= _FEWEST_VALUES and 2 * known > len(cells.sample):
                return kind
        return None

    def read(self, source: Source) -> np.ndarray:
        cells = source[self.name]
        numbers = read_numbers(cells) if cells.holds_numbers else cells.parsed(self._number)
        return np.where((numbers < 0) | (numbers > self.period), np.nan, numbers)[:, None]

    def _number(self, cell: str) -> float | None:
        if re.fullmatch(r"-?\d+([.,]\d+)?", cell):
            return float(cell.replace(",", "."))
        return _hours(cell) if self.period == _HOURS else self._named(cell)

    def _named(self, cell: str) -> float | None:
        if self.period == _DEGREES:
            point = cell.upper()
            return _COMPASS.index(point) * _DEGREES / len(_COMPASS) if point in _COMPASS else None
        place = place_of_name(cell, _NAMES[self.period])
        return None if place is None else place + self.first

    def fault(self, cell: str) -> str:
        return f"is not one of the {_CIRCLES[self.period]}"

    def encode(self, values: np.ndarray) -> np.ndarray:
        angles = 2 * np.pi * (values % self.period) / self.period
        return np.hstack([np.cos(angles), np.sin(angles)])

    def written(self, value: float, digits: int) -> str:
        if self.period == _HOURS:
            hours, minutes = divmod(round(value * 60), 60)
            return f"{hours % _HOURS:02}:{minutes:02}"
        if self.period == _DEGREES:
            return f"{value % _DEGREES:.{max(digits, 3)}g}°"
        place = int(value - self.first) % self.period
        if not self.named:
            return str(place + self.first)
        return _NAMES[self.period][0].split()[place].title()

    def contrast(self, values: np.ndarray, counted: bool) -> Contrast:
        starts = range(0, self.period, self._step)
        arcs = [(start, length) for length in _ARCS[self.period] for start in starts]
        within = np.hstack([(values - start) % self.period < length for start, length in arcs])

        def word(place: int, inside: np.ndarray, effect: float) -> Trait:
            start, length = arcs[place]
            end = start + length - (1 / 60 if self.period == _HOURS else 1)
            span = " to ".join(dict.fromkeys(self.written(at, 0) for at in (start, end)))
            sentence = of_shares(f"have {self.name} {span}", within[:, place], inside)
            return Trait(f"{self.name}: {span}", sentence, effect, self.name)

        return Contrast(within, word, least_effect=0.25, most_traits=1)

    def profile(self, values: np.ndarray, members: Members) -> Profile:
        """The commonest, since a circle has no mean."""
        starts = np.arange(0, self.period, self._step)
        shares = members @ (values // self._step * self._step % self.period == starts)
        usual = [self.written(starts[row.argmax()], 0) * bool(row.any()) for row in shares]
        return {self.name: usual}


@dataclass(frozen=True)
class TimesOfDay(Cycle):
    """Written as on a clock, and read as hours since midnight."""

    @property
    def description(self) -> str:
        return "times of day"

    @classmethod
    def recognise(cls, cells: Cells) -> "TimesOfDay | None":
        if not cells.is_text or cells.is_plain:
            return None
        times = [cell for cell in cells.sample if _hours(cell) is not None]
        is_clock = 2 * len(times) > len(cells.sample) and _is_clock(cells, times)
        return cls([cells.name], _HOURS) if is_clock else None


def _is_clock(cells: Cells, times: list[str]) -> bool:
    """Rather than a duration, which may be written alike."""
    if any(time[-1] in "mM." for time in times):
        return True
    past_a_day = cells.text.str.match(r"(2[5-9]|[3-9]\d|\d{3,}):|24:0*[1-9]").any()
    if past_a_day or says(cells.name, _OF_A_DURATION):
        return False
    if says(cells.name, _OF_A_CLOCK):
        return True
    padded = all(time[1] != ":" for time in times)
    past_noon = any((_hours(time) or 0) >= _HOURS / 2 for time in times)
    return past_noon and (padded or says(cells.name, "time"))


def _hours(cell: str) -> float | None:
    match = _TIME.fullmatch(cell)
    if not match or not (match[2] or match[4]) or int(match[1]) > _HOURS:
        return None
    hour = int(match[1])
    if match[4]:
        hour = hour % 12 + 12 * (match[4].lower() == "p")
    return hour + int(match[2] or 0) / 60 + float(match[3] or 0) / 3600


def _period_named(heading: str) -> int | None:
    """`pickup_hour` has one; `hours_worked` and `visits_per_month` have none."""
    words = " ".join(words_of(heading))
    for period, names in _HEADINGS.items():
        if re.search(rf"\b({names}){_AFTER_THE_NAME}$", words):
            return None if says(heading, _OF_AN_AMOUNT) else period
    is_bearing = says(heading, _OF_A_BEARING) and not says(heading, _NOT_A_BEARING)
    return _DEGREES if is_bearing else None
