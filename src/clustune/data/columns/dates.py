"""Dates, as days since 1970."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd

from clustune.data.columns.calendar import Day, written_day
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Members, Profile, Quantity, means
from clustune.data.notation import refusal
from clustune.errors import Setting

ORDERS = {"day-first": "dmy", "month-first": "mdy"}

_ISO = r"\d{4}-\d\d(-\d\d([T ]\d.*)?)?"
_CLOCK = re.compile(
    r"(?:(?<=\d)[T:]|(?<![\d:]))(\d\d?(?::\d\d){1,2}(?:\.\d+)?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]m\b)"
    r" ?(?:(?:Z|UTC|GMT|[CEW]ET|[A-Z]{1,2}[SD]T)\b)? ?([-+]\d\d:?\d\d\b)?",
    re.IGNORECASE,
)
_NEVER = r"(?:^|[/.-])(?:[29]999|4712|000[01])(?:$|[/. -])"  # the years of a date that never comes
# What programs store for a date that nobody gave.
_PLACEHOLDERS = np.array(
    [
        "1753-01-01",
        "1800-01-01",
        "1899-12-30",
        "1899-12-31",
        "1900-01-01",
        "1901-01-01",
        "1904-01-01",
        "1969-12-31",
        "1970-01-01",
        "2099-01-01",
        "2099-12-31",
        "2100-01-01",
        "2100-12-31",
        "2199-12-31",
    ],
    "datetime64[D]",
).astype(float)
_YEAR = 366
_SPIKE = 10  # times as many rows as any other date has
_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Dates(Quantity):
    order: str = ""  # of day, month and year, as in "dmy"; empty if no cell depended on it
    last_year: int = 2068  # of the hundred that two digits may stand for
    placeholders: list[float] = field(default_factory=list)  # days that mean a missing value

    extremes = ("early", "late")
    one = "a date"

    @property
    def description(self) -> str:
        names = {order: f"dates, {name.replace('-', ' ')}" for name, order in ORDERS.items()}
        return names.get(self.order, "dates")

    @classmethod
    def recognise(cls, cells: Cells) -> "Dates | None":
        """`settled` has the last word on their order."""
        kind = cls([cells.name])
        if cells.stored.dtype.kind == "M":
            return kind
        if not cells.is_text or cells.is_plain:
            return None
        text = cells.some.text.dropna()
        short = text[text.str.contains(r"\d") & (text.str.len() < 60)]
        if not len(short):
            return None
        kind = replace(kind, order=next(iter(possible_orders(Cells(short))), ""))
        dated = short[~np.isnan(kind._days(Cells(short)))]
        most = 2 * len(dated) > len(text) or 2 * dated.nunique() > text.nunique()
        return kind if most else None

    def settled(self, cells: Cells, usual: str | None) -> "Dates":
        """With the order that the cells prove, or else the `usual` one; and their century."""
        kind = self
        if cells.is_text:
            order = _chosen_order(cells, possible_orders(cells), usual)
            kind = replace(self, order=order, last_year=_last_year(cells, order or "dmy"))
        return replace(kind, placeholders=_placeholders(kind._days(cells)))

    def in_later(self, cells: Cells, given: str | None) -> "Dates":
        """A later table may have been saved in another country."""
        orders = possible_orders(cells) if cells.is_text else []
        if not orders or self.order == "ymd":
            return self
        return replace(self, order=_chosen_order(cells, orders, given or self.order))

    def read(self, source: Source) -> np.ndarray:
        days = self._days(source[self.name])
        return np.where(np.isin(days, self.placeholders), np.nan, days)[:, None]

    def are_codes(self, cells: pd.Series) -> np.ndarray:
        is_placeholder = np.isin(self._days(Cells(cells)), self.placeholders)
        return is_placeholder | cells.str.contains(_NEVER).to_numpy(bool)

    def _days(self, cells: Cells) -> np.ndarray:
        if cells.stored.dtype.kind == "M":
            return _since_1970(pd.to_datetime(cells.stored, utc=True))
        places, texts = pd.factorize(cells.text.mask(cells.text.str.contains(_NEVER, na=False)))
        texts = pd.Series(texts)
        iso = texts.where(texts.str.fullmatch(_ISO))
        times = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True)
        if len(unread := texts[times.isna()]):
            parts = _split(unread)
            days = {
                text: self._date(written_day(text, self.order or "dmy")) for text in set(parts.day)
            }
            midnights = pd.to_datetime(parts.day.map(days), errors="coerce", utc=True)
            times = times.fillna(midnights + _since_midnight(parts.clock))
        return np.append(_since_1970(times), np.nan)[places]

    def _date(self, day: Day | None) -> date | None:
        with suppress(ValueError):
            if day and len(day.year) == 2:
                return date(self.last_year - (self.last_year - int(day.year)) % 100, *day[1:])
            return day and date(int(day.year), *day[1:])
        return None

    def profile(self, values: np.ndarray, members: Members) -> Profile:
        return {self.name: pd.to_datetime(means(values, members)[:, 0] // 1, unit="D")}

    def written(self, value: float, digits: int) -> str:
        return str(np.datetime64(int(value // 1), "D"))


def possible_orders(cells: Cells) -> list[str]:
    """Those that read the most cells; none if the order makes no difference."""
    texts = _written_days(cells)
    read = {
        order: [Dates([])._date(written_day(text, order)) for text in texts]
        for order in ("dmy", "mdy", "ymd")
    }
    counts = {order: sum(map(bool, dates)) for order, dates in read.items()}
    best = [order for order in ("dmy", "mdy") if counts[order] == max(counts.values())]
    return [] if len(best) == 2 and read["dmy"] == read["mdy"] else best or ["ymd"]


def _chosen_order(cells: Cells, orders: list[str], usual: str | None) -> str:
    """Among the possible `orders`."""
    if len(orders) == 1:
        return orders[0]
    if usual or not orders:
        return usual or ""
    texts = _written_days(cells)
    if not any(re.match(r"\d\d?[-/]", text) for text in texts):
        return "dmy"  # Wherever dates have dots, the day comes first.
    for order in orders:  # A monthly series falls on firsts, and not in Januaries.
        days = [day for text in texts if (day := written_day(text, order))]
        if {day.day for day in days} == {1} and len({day.year for day in days}) > 1:
            return order
    doubtful = cells.distinct[cells.distinct.str.match(r"\d\d?[-/.]")]
    ways = [Setting("dates", name) for name in ORDERS]
    problem = "may start with the day or with the month"
    raise refusal(doubtful, problem, *ways, "write the dates as 2024-12-31")


def _last_year(cells: Cells, order: str) -> int:
    """Years of two digits are put side by side: the century turns in the widest gap among them."""
    days = filter(None, (written_day(text, order) for text in _written_days(cells)))
    years = np.unique([int(day.year) for day in days if len(day.year) == 2])
    if not len(years):
        return Dates.last_year
    gaps = np.diff(years, append=years[0] + 100)
    latest = int(years[gaps.argmax()])
    return latest + (2000 if latest < 50 else 1900) + int(gaps.max() - 1) // 2


def _placeholders(days: np.ndarray) -> list[float]:
    """Those that lie far from all real dates, or that far too many rows have."""
    suspect = np.isin(days, _PLACEHOLDERS)
    real, counts = np.unique(days[~suspect & ~np.isnan(days)], return_counts=True)
    if len(real) < 2:
        return []
    margin = max(_YEAR, 3 * np.diff(real).max())
    far = (real[0] - margin > _PLACEHOLDERS) | (real[-1] + margin < _PLACEHOLDERS)
    rows = (days[suspect, None] == _PLACEHOLDERS).sum(axis=0)
    return _PLACEHOLDERS[far | (rows >= _SPIKE * counts.max())].tolist()


def _written_days(cells: Cells) -> list[str]:
    """The distinct days that are not written as ISO has them."""
    return sorted(set(_split(cells.distinct[~cells.distinct.str.fullmatch(_ISO)]).day))


def _split(texts: pd.Series) -> pd.DataFrame:
    """Each text's day and its time of day. There are few distinct ones of each to parse."""
    parts = []
    for text in texts.tolist():
        if clock := _CLOCK.search(text):
            day = f"{text[: clock.start()]} {text[clock.end() :]}"
            parts.append((day, f"{clock[1]} {clock[2] or ''}"))
        else:
            parts.append((text, "00:00"))
    return pd.DataFrame(parts, texts.index, ["day", "clock"], dtype=object)


def _since_midnight(clocks: pd.Series) -> pd.Series:
    times = pd.to_datetime(f"{_EPOCH} " + clocks, format="mixed", errors="coerce", utc=True)
    return times - pd.Timestamp(_EPOCH, tz="UTC")


def _since_1970(times: pd.Series) -> np.ndarray:
    return ((times - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float)
