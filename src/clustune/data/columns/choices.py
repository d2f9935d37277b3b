"""Multi-select answers, as one yes-or-no for each option."""

import ast
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clustune.core.size import check_size
from clustune.data.columns.cells import LISTS, Cells, Source
from clustune.data.columns.kind import Quantity
from clustune.data.columns.tokens import count_words
from clustune.data.notation import cell_text, is_number

_SEPARATORS = ";|\n\uff1b\u3001\uff0c,"  # Commas come last, as an option may have some.
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_QUOTED_LIST = re.compile(rf"[\[({{]\s*(?:(?:{_QUOTED}|np\.str_\((?:{_QUOTED})\))[,\s]*)*[\])}}]")
_SENTENCE_ENDS = tuple(".!?\u3002\uff01\uff1f")
_RARE = 0.01  # of the rows
_MOST_OPTIONS = 200
_MOST_WORDS = 7  # in an average option
_LEAST_RECURRING = 0.7  # the share of ticks whose option is in other combinations too
_LEAST_MOVING = 0.5  # the share of those options that are not always in one position


@dataclass(frozen=True)
class Choices(Quantity):
    options: list[str]
    separator: str  # empty if the first table had lists

    @property
    def headings(self) -> list[str]:
        return [f"{self.name}: {option}" for option in self.options]

    @property
    def description(self) -> str:
        return "multi-select answers"

    @classmethod
    def recognise(cls, cells: Cells) -> "Choices | None":
        if (separator := _separator(cells)) is None:
            return None
        places, answers = _answers(cells, separator)
        ticks: Counter[str] = Counter()
        for answer, rows in zip(answers, np.bincount(places), strict=True):
            ticks.update(dict.fromkeys(answer, rows))
        commonest = sorted(ticks.items(), key=lambda pair: (-pair[1], pair[0]))[:_MOST_OPTIONS]
        options = sorted(option for option, rows in commonest if rows >= _RARE * len(places))
        return cls([cells.name], options, separator) if options else None

    def read(self, source: Source) -> np.ndarray:
        """An empty cell has nothing ticked."""
        cells = source[self.name]
        check_size(len(cells.stored), len(self.options))
        places, answers = _answers(cells, self._separator_in(cells))
        known = {option: place for place, option in enumerate(self.options)}
        ticked = np.zeros((len(answers), len(known)))
        for row, answer in zip(ticked, answers, strict=True):
            row[[known[option] for option in answer if option in known]] = 1
        return ticked[places]

    def _separator_in(self, cells: Cells) -> str:
        """A later table may have another: the one that gives the most known options."""
        known = set(self.options)

        def hits(separator: str) -> int:
            return sum(len(known.intersection(_split(cell, separator))) for cell in cells.sample)

        return max([self.separator, *_SEPARATORS], key=hits)

    def shown(self, values: np.ndarray, only: list[str] | None) -> dict[str, list[str]]:
        options = np.array(self.options)
        return {self.name: ["; ".join(options[row > 0]) for row in values]}


def _separator(cells: Cells) -> str | None:
    """None if the column is not multi-select."""
    sample = cells.sample
    if cells.holds_lists or 2 * sum(map(bool, map(_QUOTED_LIST.fullmatch, sample))) > len(sample):
        return ""
    if 2 * sum(cell.endswith(_SENTENCE_ENDS) for cell in sample) > len(sample):
        return None
    for separator in _SEPARATORS:
        parted = [cell for cell in sample if separator in cell]
        if not parted or not _are_options([_split(cell, separator) for cell in sample]):
            continue
        if not is_number(pd.Series(parted, dtype=cells.text.dtype)).all():
            return separator
    return None


def _are_options(answers: list[list[str]]) -> bool:
    """Options recur, and move about. The parts of `Smith, John` keep their positions."""
    positions = defaultdict(list)
    for answer in answers:
        for position, option in enumerate(answer):
            positions[option].append(position)
    recurring = {option: seen for option, seen in positions.items() if len(seen) > 1}
    ticks = sum(map(len, answers))
    if len(recurring) < 2 or sum(map(len, recurring.values())) < _LEAST_RECURRING * ticks:
        return False
    moving = sum(len(set(seen)) > 1 for seen in recurring.values())
    words = np.mean([count_words(option) for option in recurring])
    return bool(moving >= _LEAST_MOVING * len(recurring) and words <= _MOST_WORDS)


def _answers(cells: Cells, separator: str) -> tuple[np.ndarray, list[list[str]]]:
    """Each row's place among the answers, and their options."""
    if cells.holds_lists:
        return np.arange(len(cells.stored)), [_split(cell, separator) for cell in cells.stored]
    places, distinct = pd.factorize(cells.text.fillna(""))
    return places, [_split(cell, separator) for cell in distinct]


def _split(cell: Any, separator: str) -> list[str]:
    if isinstance(cell, LISTS):
        parts = [cell_text(item) for item in cell]
    elif _QUOTED_LIST.fullmatch(text := cell_text(cell)):
        parts = [_unquoted(item) for item in re.findall(_QUOTED, text)]
    elif text[:1] + text[-1:] in ("[]", "{}"):
        parts = [item.strip('" ') for item in text[1:-1].split(",")]
    elif separator:
        # "Pets (cats, dogs)" is one option.
        parts = re.split(rf"{re.escape(separator)}(?![^()]{{0,200}}\))", text)
    else:
        parts = [text]
    return [option for part in parts if (option := part.strip())]


def _unquoted(item: str) -> str:
    if "\\" in item:
        with suppress(SyntaxError, ValueError):
            # JSON writes an emoji as two halves, which UTF-16 joins.
            return ast.literal_eval(item).encode("utf-16", "surrogatepass").decode("utf-16")
    return item[1:-1]
