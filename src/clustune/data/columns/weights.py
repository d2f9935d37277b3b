"""A survey's weights, which say how a row was sampled and nothing of the row."""

import re
from collections.abc import Sequence

import numpy as np

from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.headings import words_of
from clustune.data.columns.numbers import read_numbers
from clustune.errors import InputError

_WEIGHT = "(weights?|weighting|wts?|wgts?|wght|gewicht|poids|peso)"
_OF_A_SAMPLE = (
    "sampling|survey|svy|design|replicate|raking|raked|stratification|poststrat|strat"
    "|probability|prob|nonresponse|respondent|household|hh|population|pop|analysis|panel|expansion"
)
# These name nothing else.
_CERTAIN = re.compile(
    rf"({_OF_A_SAMPLE}){_WEIGHT}\d*|weight(ing)?factor|fnlwgt|[pd]weight|pspwght|anweight|perwt"
    r"|wtss\w*|wt(mec|int)\w+|pwgtp\d*|wgtp\d*|wtfinl|asecwt|llcpwt|repwtp?\d+"
)
_POSSIBLE = re.compile(rf"((final|sample|case|person|post|pre) ?)?{_WEIGHT}( ?(w ?)?\d+| final)?")
_NEAR_ONE = 0.02  # Weights are scaled to a mean of 1,
_NEAR_ONE_IN_A_SURVEY = 0.2  # and those of some of the respondents miss it.
_MOST_ANSWERS = 15  # to a closed question
_EXAMINED_COLUMNS = 50


def checked_weights(numbers: np.ndarray, name: str, rows: Sequence[object]) -> np.ndarray:
    """Whole weights come back as whole numbers. `rows` are those that messages cite."""
    if len(bad := np.flatnonzero(~(np.isfinite(numbers) & (numbers >= 0)))):
        fault = "missing or no number" if np.isnan(numbers[bad[0]]) else f"{numbers[bad[0]]:g}"
        cause = f"{name}, row {rows[bad[0]]}: the weight is {fault} ({len(bad):,} such in all)"
        raise InputError(cause, "give each row a number of 0 or more")
    if not numbers.any():
        raise InputError(f"{name}: all weights are zero", "give some rows more")
    return numbers.astype(int) if not (numbers % 1).any() and numbers.sum() < 2**53 else numbers


def sampling_weights(source: Source, names: list[str]) -> list[str]:
    """`weight` is as often a body's, so it takes a mean of about 1."""
    found = []
    for name in names:
        words = words_of(name)
        certain = _CERTAIN.fullmatch("".join(words))
        if not (certain or _POSSIBLE.fullmatch(" ".join(words))):
            continue
        if (mean := _mean(source[name])) is None:
            continue
        is_bare = words == ["weight"]
        may_be_off = not is_bare or _is_survey(source)
        if certain or abs(mean - 1) <= (_NEAR_ONE_IN_A_SURVEY if may_be_off else _NEAR_ONE):
            found.append(name)
    return found


def _mean(cells: Cells) -> float | None:
    """None unless it holds varied numbers, none of them negative."""
    if not (cells.is_text or cells.holds_numbers):
        return None
    numbers = read_numbers(Cells(cells.text.str.replace(",", ".")))
    numbers = numbers[~np.isnan(numbers)]
    if 2 * len(numbers) <= len(cells.stored) or numbers.min() < 0 or not np.ptp(numbers):
        return None
    return float(numbers.mean())


def _is_survey(source: Source) -> bool:
    """Whether half of the first columns hold answers to closed questions."""
    columns = [source[name] for name in source.sheet.cells.columns[:_EXAMINED_COLUMNS]]
    closed = sum(not one.holds_lists and one.stored.nunique() <= _MOST_ANSWERS for one in columns)
    return 2 * closed >= len(columns)
