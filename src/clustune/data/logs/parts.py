"""What each column of a log becomes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clustune.data.columns.amounts import Amounts
from clustune.data.columns.categories import Categories, too_many
from clustune.data.columns.cells import Source
from clustune.data.columns.choices import Choices
from clustune.data.columns.cycles import Cycle
from clustune.data.columns.dates import Dates
from clustune.data.columns.durations import DAY, Durations
from clustune.data.columns.headings import says
from clustune.data.columns.kind import Kind, Quantity
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.outcome import telling_side
from clustune.data.columns.places import Places
from clustune.data.columns.table import Column
from clustune.data.logs.lines import Lines, codes_of, rounded
from clustune.data.notation import TEXT
from clustune.errors import InputError

# The ways to summarise a column, each with the note that tells of it.
WAYS = {
    "same": "kept {}, with one value for each item",
    "mostly same": "{} varies within some items, which get their commonest value",
    "usual": "took each item's commonest {}",
    "clock": "{} gives each item's days from its first line to its last, and on to the log's end",
    "clock and hour": "{} gives each item's usual time of day, and its days from its first line "
    "to its last, and on to the log's end",
    "delay": "{} gives the mean days after the log's main date",
    "hour": "{} gives each item's usual time of day",
    "total": "took each item's total and mean of {}",
    "signed": "took each item's total and mean of {}, the positive and the negative apart",
    "mean": "took each item's mean of {}",
    "median": "took each item's median of {}",
    "shares": "took each item's shares of the commonest values of {}",
    "count": "counted each item's different values of {}",
    "text": "joined each item's texts in {}",
}
# What replaces those notes for an outcome, a weight or a described column.
CARRIED_WAYS = {
    "mean": "{} is each item's mean over its lines; for the sum, put 'total ' before the name",
    "shares": "{} is the share of each item's lines that say yes, or have the rarer value",
    "mostly same": WAYS["mostly same"],
}
_HOURS = 24
_MOST_SHARES = 4
_RARE = 0.02  # of the lines
_FEW_CHANGES = 0.05  # of those that a column would have, if it had nothing to do with the items
_MANY_NEGATIVE = 1 / 3  # Fewer are refunds or losses, which a total should take off.
_NO_SUM = (
    r"age|year|rate|ratio|rating|score|stars|grade|rank|level|position|price|balance|discount"
    r"|percent\w*|pct|share|margin|mean|average|avg|per|temp\w*|speed|pressure|height|bmi|day|week"
)
_OF_A_MOMENT = "time|timestamp|ts|date|datetime|day|epoch|unix|at|created"

Summaries = Iterator[tuple[str, np.ndarray | pd.Series]]


@dataclass(frozen=True)
class Part:
    kind: Kind  # how the log's column is read
    way: str  # one of WAYS
    levels: list[str] = field(default_factory=list)  # those whose shares are taken
    carried: bool = False  # whether it keeps its heading, and is not clustered on

    @property
    def keeps_heading(self) -> bool:
        return self.carried or self.way in ("same", "mostly same", "median", "text")

    def summaries(
        self, column: Column, log: Source, lines: Lines, clock: Column | None
    ) -> Summaries:
        """`clock` is the log's main column of dates."""
        name = self.kind.name
        match self.way:
            case "same" | "mostly same":
                yield from _commonest(column, log, lines)
            case "usual":
                yield f"usual {name}", next(_commonest(column, log, lines))[1]
            case "clock" | "clock and hour":
                days = as_days(column)
                first, last = lines.each(days, "min"), lines.each(days, "max")
                yield f"days since last {name}", (np.fmax.reduce(days) - last).round(5)
                yield f"days from first to last {name}", (last - first).round(5)
                if self.way == "clock and hour":
                    hours = days % 1 * _HOURS if (days % 1 > 0).any() else days * np.nan
                    yield "usual time of day", _usual_time(hours, lines)
            case "delay":
                assert clock
                delays = (as_days(column) - as_days(clock)).round(5)
                yield f"mean days to {name}", lines.mean(delays)
            case "hour":
                yield f"usual time of day ({name})", _usual_time(column.values[:, 0], lines)
            case "shares":
                yield from self._shares(column, lines)
            case "count":
                yield f"number of {_plural(name)}", lines.distinct(codes_of(column))
            case "text":
                pairs = lines.pairs(codes_of(column))
                texts = pd.Series(np.asarray(column.values)[pairs["line"]], dtype=object)
                yield name, texts.groupby(pairs["item"]).agg(" ".join).reindex(lines.ids.index)
            case _:
                yield from self._sizes(column.values, lines)

    def _shares(self, column: Column, lines: Lines) -> Summaries:
        kind = self.kind
        if isinstance(kind, Choices):
            has = column.values[:, [kind.options.index(level) for level in self.levels]]
        else:
            has = Categories(kind.names, self.levels, has_na=True).encode(column.values)
        gaps = kind.is_empty(column.values)
        for level, own in zip(self.levels, has.T, strict=True):
            heading = kind.name if self.carried else f"share of {level} ({kind.name})"
            yield heading, lines.mean(np.where(gaps, np.nan, own))

    def _sizes(self, X: np.ndarray, lines: Lines) -> Summaries:
        kind = self.kind
        assert isinstance(kind, Quantity)
        unit = "seconds" if isinstance(kind, Durations) else getattr(kind, "unit", "")
        for heading, values in zip(kind.headings, X.T, strict=True):
            name = f"{heading} in {unit}" if unit and not self.carried else heading
            if self.way == "median":
                yield heading, lines.each(values, "median")
            elif self.way == "signed":  # Money in and money out would cancel.
                for side, sign in {"positive": 1, "negative": -1}.items():
                    sizes = np.where(sign * values > 0, abs(values), np.nan)
                    yield f"total {side} {name}", lines.total(sizes)
                    yield f"mean {side} {name}", np.nan_to_num(lines.mean(sizes))
            else:
                if self.way == "total":
                    yield f"total {name}", lines.total(values)
                yield heading if self.carried else f"mean {name}", lines.mean(values)


def carried_part(column: Column, lines: Lines, summed: bool) -> Part:
    """For an outcome, a weight or a described column."""
    kind, is_size = column.kind, isinstance(column.kind, Numbers | Amounts | Durations)
    if summed and not is_size:
        cause = f"{kind.name!r} holds {kind.description}, and so has no total"
        raise InputError(cause, "name the column alone")
    if summed or choose_part(column, lines).way == "same":
        return Part(kind, "total" if summed else "same", carried=True)
    if isinstance(kind, Categories) and len(counts := _counts(column)) == 2 and not column.declared:
        return Part(kind, "shares", [telling_side(*counts.index)], carried=True)
    return Part(kind, "mean" if is_size else "mostly same", carried=True)


def choose_part(column: Column, lines: Lines) -> Part:
    """Dates that vary are all delays here. One of them is then made the clock."""
    kind, codes = column.kind, codes_of(column)
    given = codes[codes >= 0]
    commonest = lines.commonest(codes)
    changes = len(given) - commonest["count"].sum()
    if not changes:
        return Part(kind, "same")
    if _holds_dates(column):
        return Part(kind, "delay")
    # A few customers move. But a rare event, such as a return, is no trait of its item.
    if changes <= _FEW_CHANGES * (len(given) - max(len(commonest), np.bincount(given).max())):
        return Part(kind, "mostly same")
    if isinstance(kind, Categories):
        counts = _counts(column)
        levels = _common(counts, len(given))
        if not column.declared and 2 * counts[levels].sum() < len(given):
            return Part(kind, "count" if too_many(len(counts), len(given)) else "usual")
        # Of two shares that add up to 1, the rarer tells all.
        return Part(kind, "shares", levels[-1:] if len(counts) == 2 else levels)
    if isinstance(kind, Choices):
        ticks = pd.Series(column.values.sum(axis=0), kind.options)
        return Part(kind, "shares", _common(ticks, len(given)))
    if isinstance(kind, Cycle):
        return Part(kind, "hour" if kind.period == _HOURS else "usual")
    return Part(kind, "median" if isinstance(kind, Places) else _way_of_sizes(column))


def _counts(column: Column) -> pd.Series:
    """Of each category that occurs, the commonest first."""
    assert isinstance(column.kind, Categories)
    counts = pd.Series(column.values).value_counts()
    counts.index = column.kind.texts(counts.index.array)
    return counts[counts > 0].sort_index().sort_values(ascending=False, kind="stable")


def _common(counts: pd.Series, lines: int) -> list[str]:
    counts = counts.sort_index().sort_values(ascending=False, kind="stable")[:_MOST_SHARES]
    return counts.index[: max(2, np.sum(counts >= _RARE * lines))].tolist()


def _way_of_sizes(column: Column) -> str:
    kind, values = column.kind, column.values[~np.isnan(column.values)]
    is_fraction = "%" in getattr(kind, "signs", {}).values() or abs(values).max() <= 1
    is_level = says(kind.name, _NO_SUM) and not says(kind.name, "total")
    if is_fraction or is_level or not isinstance(kind, Numbers | Amounts | Durations):
        return "mean"
    return "signed" if np.mean(values < 0) >= _MANY_NEGATIVE and values.max() > 0 else "total"


def _holds_dates(column: Column) -> bool:
    if isinstance(column.kind, Numbers) and says(column.kind.name, _OF_A_MOMENT):
        return bool(np.array_equal(np.isnan(as_days(column)), np.isnan(column.values[:, 0])))
    return isinstance(column.kind, Dates)


def as_days(column: Column) -> np.ndarray:
    """Since 1970. Logs also write dates as 20241231, and as Unix's seconds or milliseconds."""
    values = column.values[:, 0]
    if isinstance(column.kind, Dates):
        return values
    digits = np.where((values > 19e6) & (values < 21e6), values, np.nan)
    days = pd.to_datetime(digits, format="%Y%m%d", errors="coerce") - pd.Timestamp(0)
    seconds = np.where(values > 1e11, values / 1000, values)
    return np.where((seconds > 3e8) & (seconds < 4e9), seconds / DAY, days / pd.Timedelta(days=1))


def _commonest(column: Column, log: Source, lines: Lines) -> Summaries:
    """As it is written; but how to read a number or a date may take the whole log to settle."""
    kind, found = column.kind, lines.commonest(codes_of(column))
    for place, name in enumerate(kind.names):
        cells = log.stored(name).iloc[found["line"]].set_axis(found["item"])
        is_truth = cells.astype(TEXT).str.lower().isin(["true", "false"]).all()
        if isinstance(kind, Numbers | Places | Dates) and not is_truth:
            cells = pd.Series(column.values[found["line"], place], found["item"])
        if isinstance(kind, Dates):
            cells = pd.to_datetime(cells.astype(float), unit="D").dt.round("s")
        yield name, cells.reindex(lines.ids.index)


def _usual_time(hours: np.ndarray, lines: Lines) -> pd.Series:
    """The mean on a circle, so that 23:00 and 01:00 give midnight."""
    angles = 2 * np.pi * hours / _HOURS
    turns = np.arctan2(lines.mean(np.sin(angles)), lines.mean(np.cos(angles))) / (2 * np.pi)
    minutes = pd.Series(rounded(turns * _HOURS * 60).round() % (_HOURS * 60))
    return minutes.map(lambda at: f"{at // 60:02.0f}:{at % 60:02.0f}", "ignore").astype(TEXT)


def _plural(name: str) -> str:
    """It also keeps a count of `Order ID` from passing for an id."""
    return name if name.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", name) + "s"
