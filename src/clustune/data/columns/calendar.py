"""The names of months and weekdays, and a day as people write it."""

import re
from typing import NamedTuple

WEEKDAYS = [
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
]
MONTHS = [
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
]
_SHORTEST_NAME = 3

_FILLERS = re.compile(r"(?<=\d)(st|nd|rd|th|er)\b|\b(of|de|at|um)\b")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_IN_DIGITS = re.compile(
    r"\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}\.?|\d{4}年\d\d?月(\d\d?日)?"
    r"|(19|20)\d\d[-/](0[1-9]|1[0-2])|(0[1-9]|1[0-2])[-/](19|20)\d\d"
)
_LAST_DAY = 31


class Day(NamedTuple):
    year: str  # of two digits or of four
    month: int
    day: int


def place_of_name(word: str, languages: list[str]) -> int | None:
    """From 0. Names may be cut short, as `Sept.` is."""
    start = word.casefold().removesuffix(".").replace("mrz", "märz")
    for language in languages if len(start) >= _SHORTEST_NAME else []:
        for place, name in enumerate(language.split()):
            if name.startswith(start):
                return place
    return None


def written_day(text: str, order: str) -> Day | None:
    """`order` is "dmy", "mdy" or "ymd", and settles what the text leaves open.

    A month without a day gives its first. Whether the day exists is not checked.
    """
    text = _FILLERS.sub(" ", text.casefold()).strip(" ,-@")
    numbers = re.findall(r"\d+", text)
    in_digits = _IN_DIGITS.fullmatch(text)
    found = _from_digits(numbers, order) if in_digits else _with_named_month(text, numbers, order)
    return found if found and len(found.year) in (2, 4) else None


def _from_digits(numbers: list[str], order: str) -> Day:
    if len(numbers) == 2:
        month, year = sorted(numbers, key=len)
        return Day(year, int(month), 1)
    parts = dict(zip("ymd" if len(numbers[0]) == 4 else order, numbers, strict=True))
    return Day(parts["y"], int(parts["m"]), int(parts["d"]))


def _with_named_month(text: str, numbers: list[str], order: str) -> Day | None:
    words = [token for token in _TOKEN.findall(text) if not token.isdecimal()]
    if len(words) == 2 and place_of_name(words[0], WEEKDAYS) is not None:
        del words[0]
    if len(words) != 1 or (place := place_of_name(words[0], MONTHS)) is None:
        return None
    if not numbers or max(map(len, numbers)) > 4:
        return None
    if len(numbers) == 2:
        year_first = len(numbers[0]) == 4 or (order == "ymd" and len(numbers[1]) < 4)
        year, day = numbers if year_first else numbers[::-1]
        return Day(year, place + 1, int(day))
    # `Aug-16` is a spreadsheet's August 2016, but `16-Aug` and `Aug 16` are a day of any year.
    is_year = int(numbers[0]) > _LAST_DAY or re.search(r"\D[-/'.]\d\d$|[^\W\d]\d\d$", text)
    return Day(numbers[0], place + 1, 1) if len(numbers) == 1 and is_year else None
