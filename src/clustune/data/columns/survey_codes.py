"""Numbers such as 98 and -1 that stand for no answer, though elsewhere they are real values."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from clustune.data.columns.missing_codes import HIGH_CODES, LOW_CODES, is_frequent

_LONGEST_SCALE = 12
_FEWEST_ANSWERS = 20  # that show where a scale ends
_FEWEST_WITNESSES = 2  # columns, whose code then holds in the others too
_MOST_HIGH_CODES = 3
_MOST_COLUMNS = 2000  # More are pixels or genes.
_ONE_DIGIT = 10


@dataclass(frozen=True)
class _Column:
    """Its values in three parts: what may be low codes, the answers, and what may be high codes."""

    low: dict[float, int]  # with their counts
    answers: np.ndarray
    counts: np.ndarray
    high: dict[float, int]

    @classmethod
    def of(cls, column: np.ndarray) -> "_Column":
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        start, end = int(np.searchsorted(values, 0)), len(values)
        if not np.isin(values[:start], LOW_CODES).all():
            start = 0
        for place in range(end - 1, start, -1):
            if values[place] not in HIGH_CODES:
                break
            below = values[place - 1]
            if values[place] >= max(1.5 * below, below + 3):
                end = place
        low, high = (
            dict(zip(values[part].tolist(), counts[part].tolist(), strict=True))
            for part in (slice(start), slice(end, None))
        )
        return cls(low, values[start:end], counts[start:end], high)

    @property
    def rows(self) -> int:
        return int(self.counts.sum()) + sum((self.low | self.high).values())

    @property
    def is_scale(self) -> bool:
        """Whether the answers are few whole numbers from 0 or 1, with hardly any left unused."""
        answers = self.answers
        if len(answers) < 2 or self.counts.sum() < _FEWEST_ANSWERS or (answers % 1).any():
            return False
        is_short = 0 <= answers[0] <= 1 and answers[-1] <= min(_LONGEST_SCALE, len(answers) + 1)
        return is_short and is_frequent(np.sort(self.counts)[-2], self.rows)

    @property
    def is_two_sided(self) -> bool:
        """As a scale from -2 to 2 is."""
        return min(self.low) == -self.answers[-1]

    def sure_codes(self) -> list[float]:
        """Those that this column gives away by itself."""
        if len(self.answers) < 2:
            return []
        return [*self._sure_low(), *(code for code in self.high if self._is_sure_high(code))]

    def _sure_low(self) -> list[float]:
        if not self.low or self.is_two_sided:
            return []
        nearest, rows = max(self.low), sum(self.low.values())
        if self.is_scale:
            return list(self.low) if self.answers[0] - nearest > 1 else []
        # A measurement that dips below zero is at least as often just above it.
        just_above = self.counts[(self.answers > 0) & (self.answers <= -3 * nearest)].sum()
        # And what most rows have is a state of their own, such as "never contacted".
        is_spike = just_above < rows < self.counts.sum() and is_frequent(rows, self.rows)
        return list(self.low) if is_spike and self.answers[-1] > _LONGEST_SCALE else []

    def _is_sure_high(self, code: float) -> bool:
        frequent = is_frequent(sum(self.high.values()), self.rows)
        if code < _ONE_DIGIT:  # A count may well skip from 5 to 9, but it starts at 0.
            is_unbroken = np.ptp(self.answers) + 1 == len(self.answers)  # unlike 1, 2, 4 and 8
            return self.is_scale and frequent and is_unbroken and 1 in self.answers[[0, -1]]
        few = len(self.high) <= _MOST_HIGH_CODES and sum(self.high.values()) < self.counts.sum()
        return self.is_scale or (frequent and few and not (self.answers % 1).any())

    def shared_codes(self, known: list[float]) -> list[float]:
        """Those of other columns' codes that lie off its own answers, now or in later rows."""
        if not self.is_scale or (self.low and self.is_two_sided):
            return []
        low = [code for code in known if code < 0] if set(self.low) <= set(known) else []
        top = self.answers[-1]
        return low + [
            code for code in known if code >= (top + 2 if self.answers[0] else _ONE_DIGIT)
        ]


def survey_codes(columns: dict[str, np.ndarray]) -> dict[str, list[float]]:
    """For each of these columns of numbers that has any."""
    if len(columns) > _MOST_COLUMNS:
        return {}
    suspects = [
        name
        for name, values in columns.items()
        if np.fmin.reduce(values) in LOW_CODES or np.fmax.reduce(values) in HIGH_CODES
    ]
    codes = {name: _Column.of(columns[name]).sure_codes() for name in suspects}
    witnesses = Counter(code for own in codes.values() for code in own)
    if known := [code for code, count in witnesses.items() if count >= _FEWEST_WITNESSES]:
        for name, values in columns.items():
            codes[name] = codes.get(name, []) + _Column.of(values).shared_codes(known)
    return {name: sorted(set(own)) for name, own in codes.items() if own}
