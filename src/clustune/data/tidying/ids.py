"""Find the columns that name the rows."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from clustune.data.notation import as_text, cells_of
from clustune.data.sheet import Sheet

_COUNTER_NAME = re.compile(
    r"index|idx|row[ _.]?(names?|number|id)?|unnamed: 0(\.\d)?|\.\.\.1", re.IGNORECASE
)
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|uuid))|.*[a-z](Id|ID)")
_QUESTION = re.compile(r"(?i:has|is|valid|with)([ _.-]|ID$|Id$)")  # whose answer is yes or no
# These may be measurements too, so their values must bear them out.
_NUMBER_NAME = re.compile(
    r"(?i:.*(id|num|number|nummer|nbr|#)|(.*[\W_])?(no|nr|key|ref|code|serial|seqn|obs)\.?)"
    r"|.*[a-z](No|Nr|Key|Ref|Code)|[A-Z]{3,}(NO|NR|KEY)"
)
_THING_NAME = re.compile("account|acct|card|client|customer|invoice|order|policy|ticket", re.I)
_OF_A_QUANTITY = re.compile(
    "time|date|stamp|epoch|year|period|amount|total|price|value|cost|sales|revenue|gross|budget|cap"
    "|pop|(?<!ac)count|size|bytes|gdp|assets|income|volume|views|freq|north|east|^[xy]$",
    re.IGNORECASE,
)
_FEWEST_ROWS = 10
_NEARLY_DISTINCT = 0.95
_SHORTEST_NAMED_SERIAL = 4  # digits
_SHORTEST_SERIAL = 7  # digits, under a heading that says nothing


def id_columns(sheet: Sheet, exempt: Collection[str]) -> list[str]:
    ids: list[str] = []
    for position, (name, column) in enumerate(sheet.cells.items()):
        first = position == len(ids)
        # A file that lists its features is believed, but for a plain id without repeats.
        is_plain = first or is_counter(name) or name.lower().endswith("id")
        if name in exempt or (sheet.declared and not (is_plain and column.is_unique)):
            continue
        if name in sheet.ids or is_id(column, first):
            ids.append(name)
    return ids


def is_counter(name: str) -> bool:
    """Whether the heading is one that programs give to the rows' own numbers."""
    return bool(_COUNTER_NAME.fullmatch(name.strip()))


def is_id(column: pd.Series, first: bool) -> bool:
    """Whether it names rows: by its heading, or by values that hardly repeat and are no amounts."""
    name = re.sub(r"(?<=\w)\.\d$", "", str(column.name).strip())  # A second `id` is `id.1`.
    if is_counter(name) or (_ID_NAME.fullmatch(name) and not _QUESTION.match(name)):
        # A measurement may be called "index"; an id has no fractions.
        return not as_text(column).str.fullmatch(r"-?\d+[.,]\d*[1-9]\d*").any()
    named = bool(_NUMBER_NAME.fullmatch(name) or _THING_NAME.fullmatch(name))
    if not (first or named) or len(column) < _FEWEST_ROWS or not hardly_repeats(column):
        return False
    text = cells_of(column).dropna()
    if text.str.fullmatch(r"\d+").all():
        return _are_serial_numbers(text, name, named, first)
    return first and text.str.contains(r"^\W*\d").mean() <= 1 - _NEARLY_DISTINCT


def hardly_repeats(column: pd.Series) -> bool:
    """Two people may share a name, and a row may be there twice."""
    distinct = cells_of(column).nunique()
    return distinct >= min(_NEARLY_DISTINCT * len(column), len(column) - 1)


def _are_serial_numbers(text: pd.Series, name: str, named: bool, first: bool) -> bool:
    digits = text.str.len()
    is_numbered = bool(_NUMBER_NAME.fullmatch(name)) and text.is_unique
    if is_numbered and (len(text) >= 3 * _FEWEST_ROWS or name.lower().endswith("id")):
        return True
    if digits.min() == digits.max() and not _OF_A_QUANTITY.search(name):
        shortest = _SHORTEST_NAMED_SERIAL if named else _SHORTEST_SERIAL
        if digits.min() >= shortest and not text.str.endswith("00").all():
            return True
    if not first or digits.max() > 15:
        return False
    numbers = np.sort(text.astype(int).to_numpy())
    return bool(np.array_equal(numbers, numbers[0] + np.arange(len(numbers))))
