"""Dates, as days since 1970."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Members, Profile, Quantity, means
from clustune.data.notation import refusal
from clustune.errors import Note, Remark, Setting

_MONTH = (
    "(?:jan(?:uary?|vier|v)?|feb(?:ruary?)?|mar(?:ch|s|zo)?|apr(?:il)?|ma[yi]o?|jun[eio]{0,2}"
    "|jul[yio]{0,2}|aug(?:ust)?|sep(?:t|tember|tembre|tiembre)?|o[ck]t(?:ober|obre|ubre)?"
    "|nov(?:ember|embre|iembre)?|de[cz](?:ember)?|m(?:är|ärz|rz)|févr?(?:ier)?|avr(?:il)?|juin"
    "|juil(?:let)?|août|déc(?:embre)?|ene(?:ro)?|febrero|abr(?:il)?|ago(?:sto)?|dic(?:iembre)?)"
)
_DAY, _BETWEEN = r"\d{1,4}(?:st|nd|rd|th|er)?", r"(?:[-/., ']*| of | de )"
_DATE = (
    r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|\d{4}年\d\d?月(?:\d\d?日)?"
    r"|(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])|(?:0[1-9]|1[0-2])[-/](?:19|20)\d\d"
    rf"|(?:[a-z]{{2,10}}\.?,? )?(?:{_DAY}{_BETWEEN}{_MONTH}(?:{_BETWEEN}{_DAY})?"
    rf"|{_MONTH}{_BETWEEN}{_DAY}(?:{_BETWEEN}{_DAY})?))(?:[t ,:].*)?"
)
_REWRITE = "write them as 2024-12-31"


@dataclass(frozen=True)
class Dates(Quantity):
    format: str = "ISO8601"

    extremes = ("early", "late")

    @classmethod
    def recognise(cls, cells: Cells, notes: list[Note]) -> "Dates | None":
        if cells.stored.dtype.kind == "M":
            form = "ISO8601"
        elif cells.is_text and cells.text.dropna().str.lower().str.fullmatch(_DATE).mean() > 0.5:
            form = _date_format(cells.text)
        else:
            return None
        notes.append(Remark("read the dates in {} as numbers of days", [cells.name]))
        return cls([cells.name], form)

    def read(self, source: Source) -> np.ndarray:
        cells = source[self.name]
        written = cells.stored if cells.stored.dtype.kind == "M" else _real(cells.text)
        dates = _parsed(written, self.format)
        if (unread := dates.isna() & written.notna()).any():
            dates = dates.fillna(_parsed(written[unread], "ISO8601"))
        if (unread := dates.isna() & written.notna()).any():
            problem = "cannot be read like the column's other dates"
            raise refusal(written[unread], problem, _REWRITE, Setting("drop", self.names))
        days = (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
        return days.to_numpy(float)[:, None]

    def profile(self, values: np.ndarray, members: Members) -> Profile:
        return {self.name: pd.to_datetime(means(values, members)[:, 0] // 1, unit="D")}

    def written(self, value: float, digits: int) -> str:
        return str(np.datetime64(int(value // 1), "D"))


def _date_format(cells: pd.Series) -> str:
    """The one format that fits all of a column's dates."""
    present = _real(cells).dropna().drop_duplicates()
    if _parsed(present, "ISO8601").notna().all():
        return "ISO8601"
    with warnings.catch_warnings(action="ignore"):
        guesses = {guess_datetime_format(t, first) for t in present[:20] for first in (False, True)}
    guesses.add("%d%b%Y")  # as SAS and Stata write them
    parsed = {form: _parsed(present, form) for form in sorted(filter(None, guesses))}
    fitting = [form for form, dates in parsed.items() if dates.notna().all()]
    if any(not parsed[form].equals(parsed[fitting[0]]) for form in fitting):
        problem = "may start with the day or with the month"
        raise refusal(present, problem, _REWRITE, Setting("drop", [cells.name]))
    # Where none fits, reading by the best one names the row that does not.
    return max(parsed, key=lambda form: parsed[form].count(), default="ISO8601")


def _real(cells: pd.Series) -> pd.Series:
    """Databases write "never" as the year 9999, 1 or 0."""
    return cells.mask(cells.str.contains(r"(?:^|[/.-])(?:9999|000[01])(?:$|[/. -])", na=False))


def _parsed(cells: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(cells, format=form, errors="coerce", utc=True)
