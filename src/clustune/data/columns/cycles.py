"""Hours, weekdays and months, as places on a circle: the last is next to the first."""

import re
from dataclasses import dataclass

import numpy as np

from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.headings import says, words_of
from clustune.data.columns.kind import Members, Profile, Quantity
from clustune.data.columns.missing_codes import CODES, code_notes
from clustune.data.columns.traits import Contrast, Trait, of_shares
from clustune.data.notation import refusal
from clustune.errors import Note, Remark

_HOURS = 24
_WEEKDAYS = 7
_MONTHS = 12
_CIRCLES = {_HOURS: "hours of the day", _WEEKDAYS: "days of the week", _MONTHS: "months"}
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
_NAMES = {
    _WEEKDAYS: [
        "monday tuesday wednesday thursday friday saturday sunday",
        "montag dienstag mittwoch donnerstag freitag samstag sonntag",
        "lundi mardi mercredi jeudi vendredi samedi dimanche",
        "lunes martes miércoles jueves viernes sábado domingo",
    ],
    _MONTHS: [
        "january february march april may june july august september october november december",
        "januar februar märz april mai juni juli august september oktober november dezember",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    ],
}
_SHORTEST_NAME = 3
_FEWEST_VALUES = 3  # Two are as far apart on a circle as on a line.
_ARCS = {_HOURS: (1, 3, 5, 8, 12), _WEEKDAYS: (1, 2, 3, 5), _MONTHS: (1, 2, 3, 4, 6)}  # in traits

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

    @classmethod
    def recognise(cls, cells: Cells, notes: list[Note]) -> "Cycle | None":
        found = cls._by_heading(cells, notes) or cls._by_names(cells)
        if found:
            notes.append(Remark(f"read {{}} as {_CIRCLES[found.period]}, on a circle", found.names))
        return found

    @classmethod
    def _by_heading(cls, cells: Cells, notes: list[Note]) -> "Cycle | None":
        period = _period_named(cells.name)
        if not period or not (cells.is_plain if cells.is_text else cells.holds_numbers):
            return None
        numbers = cells.distinct.astype(float).to_numpy()
        coded = np.isin(numbers, CODES)
        real = numbers[~coded]
        if len(real) < _FEWEST_VALUES or real.min() < 0 or not period / 2 < real.max() <= period:
            return None
        if period != _HOURS and ((real % 1).any() or np.ptp(real) == period):
            return None
        notes += code_notes(cells.name, numbers[coded])
        first = int(real.min() > 0 if period == _MONTHS else real.max() == _WEEKDAYS)
        return cls([cells.name], period, first, named=period == _MONTHS)

    @classmethod
    def _by_names(cls, cells: Cells) -> "Cycle | None":
        if not cells.is_text or cells.is_plain or len(cells.sample) < _FEWEST_VALUES:
            return None
        for period in _NAMES:
            known = (_place_of_name(cell, period) is not None for cell in cells.sample)
            if all(known) and all(_place_of_name(c, period) is not None for c in cells.distinct):
                return cls([cells.name], period, first=int(period == _MONTHS), named=True)
        return None

    def read(self, source: Source) -> np.ndarray:
        cells = source[self.name]
        problem = f"is not one of the {_CIRCLES[self.period]}"
        if cells.holds_numbers:
            numbers = cells.stored.to_numpy(float, na_value=np.nan)
        else:
            numbers = cells.parsed(self._number, problem)
        numbers = np.where(np.isin(numbers, CODES), np.nan, numbers)
        if (outside := (numbers < 0) | (numbers > self.period)).any():
            raise refusal(cells.text[outside], problem, "correct it")
        return numbers[:, None]

    def _number(self, cell: str) -> float | None:
        if re.fullmatch(r"-?\d+([.,]\d+)?", cell):
            return float(cell.replace(",", "."))
        if self.period == _HOURS:
            return _hours(cell)
        place = _place_of_name(cell, self.period)
        return None if place is None else place + self.first

    def encode(self, values: np.ndarray) -> np.ndarray:
        angles = 2 * np.pi * (values % self.period) / self.period
        return np.hstack([np.cos(angles), np.sin(angles)])

    def written(self, value: float, digits: int) -> str:
        if self.period == _HOURS:
            hours, minutes = divmod(round(value * 60), 60)
            return f"{hours % _HOURS:02}:{minutes:02}"
        place = int(value - self.first) % self.period
        if not self.named:
            return str(place + self.first)
        return _NAMES[self.period][0].split()[place].title()

    def contrast(self, values: np.ndarray, counted: bool) -> Contrast:
        arcs = [(start, length) for length in _ARCS[self.period] for start in range(self.period)]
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
        shares = members @ (values // 1 % self.period == np.arange(self.period))
        return {self.name: [self.written(row.argmax(), 0) * bool(row.any()) for row in shares]}


@dataclass(frozen=True)
class TimesOfDay(Cycle):
    """Written as on a clock, and read as hours since midnight."""

    @classmethod
    def recognise(cls, cells: Cells, notes: list[Note]) -> "TimesOfDay | None":
        if not cells.is_text or cells.is_plain:
            return None
        times = [cell for cell in cells.sample if _hours(cell) is not None]
        if 2 * len(times) <= len(cells.sample) or not _is_clock(cells, times):
            return None
        notes.append(Remark("read {} as times of day", [cells.name]))
        return cls([cells.name], _HOURS)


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
    return None


def _place_of_name(cell: str, period: int) -> int | None:
    """Names may be cut short, as `Sept.` is."""
    start = cell.casefold().removesuffix(".")
    for language in _NAMES[period] if len(start) >= _SHORTEST_NAME else []:
        for place, name in enumerate(language.split()):
            if name.startswith(start):
                return place
    return None
