"""A short rule for each cluster, on the columns as their user has them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clustune.clustering.conditions import Condition, can_be_queried, conditions_on, levels_of
from clustune.scoring.agreement import crosstab
from clustune.scoring.external import similarity

_MOST_CLAUSES = 3
_MOST_CONDITIONS = 4  # in a clause
_MOST_IN_A_LIST = 5
_BEAM = 4
_LEAST_GAIN = 0.004  # in F1, for which a rule may be one condition longer
_EXPLAINS = 0.9  # the ARI between the clusters and what one column tells of them
_ROWS_PER_STRETCH = 2  # With fewer, a column could tell any clusters by chance.

Clause = tuple[int, ...]  # places among the conditions


@dataclass(frozen=True)
class Rule:
    text: str = ""
    precision: float = np.nan  # the share of the rows that it selects which are in the cluster
    recall: float = np.nan  # the share of the cluster that it selects


class Ruler:
    """It learns from the rows in `sample`, and scores on all."""

    def __init__(
        self, column: Callable[[str], pd.Series], sample: np.ndarray, weights: np.ndarray
    ) -> None:
        self._column, self._weights = column, weights
        self._sample = sample
        self._known: dict[str, _Offer] = {}

    def rule(self, inside: np.ndarray, columns: list[str], words: Iterable[Condition]) -> Rule:
        own = inside[self._sample]
        conditions, bits = [], []
        for offer in map(self._offer, columns):
            lists = offer.lists(own)
            conditions += [*offer.conditions, *lists]
            bits += [*offer.bits, *lists.values()]
        for word in words:
            if (offer := self._offer(word.column)).holds_text:
                conditions.append(word)
                bits.append(_packed(word.holds(offer.values)))
        clauses = _search(np.array(bits), _packed(own)) if bits and not own.all() else []
        return self._scored([[conditions[place] for place in one] for one in clauses], inside)

    def sole_column(self, labels: np.ndarray, columns: list[str]) -> str | None:
        """The column that tells the clusters all by itself, if there is one."""
        labels, fits = labels[self._sample] + 1, {}
        for name in columns:
            stretches = self._offer(name).stretches
            if stretches.max() < len(labels) / _ROWS_PER_STRETCH:
                told = crosstab(stretches, labels).argmax(axis=1)[stretches]
                fits[name] = similarity(told, labels)
        best = max(fits, key=fits.__getitem__, default=None)
        return best if best is not None and fits[best] >= _EXPLAINS else None

    def _offer(self, name: str) -> "_Offer":
        if name not in self._known:
            self._known[name] = _Offer(self._column(name).iloc[self._sample])
        return self._known[name]

    def _scored(self, clauses: list[list[Condition]], inside: np.ndarray) -> Rule:
        if not clauses:
            return Rule()
        selected = np.zeros(len(inside), bool)
        for first, *others in clauses:
            rows = np.flatnonzero(first.holds(self._column(first.column)))
            for condition in others:
                rows = rows[condition.holds(self._column(condition.column).iloc[rows])]
            selected[rows] = True
        texts = [" and ".join(map(str, clause)) for clause in clauses]
        if len(texts) > 1:
            texts = [f"({t})" if len(c) > 1 else t for t, c in zip(texts, clauses, strict=True)]
        hits, chosen, members = (
            self._weights[r].sum() for r in (selected & inside, selected, inside)
        )
        return Rule(" or ".join(texts), hits / (chosen or 1), hits / (members or 1))


class _Offer:
    """One column's conditions, and the rows that meet each as bits."""

    def __init__(self, values: pd.Series) -> None:
        usable = can_be_queried(values)
        self.values = values
        self.holds_text = usable and pd.api.types.infer_dtype(values.dropna()) == "string"
        self.conditions = conditions_on(values) if usable else []
        self.bits = [_packed(condition.holds(values)) for condition in self.conditions]
        levels = levels_of(values) if usable else []
        self._levels = {level: _packed(values.isin([level]).to_numpy(bool)) for level in levels}

    def lists(self, inside: np.ndarray) -> dict[Condition, np.ndarray]:
        """Of the categories that are most in this cluster, and of those that are least."""
        if len(self._levels) < 4:
            return {}
        bits, levels = np.array(list(self._levels.values())), list(self._levels)
        order = np.argsort(-_count(bits & _packed(inside)) / _count(bits), kind="stable")
        everyone, found = _packed(np.ones(len(inside), bool)), {}
        for size in range(2, min(len(levels) // 2, _MOST_IN_A_LIST) + 1):
            for test, places in {"in": order[:size], "not in": order[-size:]}.items():
                among = np.bitwise_or.reduce(bits[places])
                condition = Condition(str(self.values.name), test, (*(levels[p] for p in places),))
                found[condition] = among if test == "in" else everyone & ~among
        return found

    @cached_property
    def stretches(self) -> np.ndarray:
        """Rows share one if no condition parts them."""
        if not self.bits:
            return np.zeros(len(self.values), int)
        holds = np.unpackbits(np.array(self.bits).view(np.uint8), axis=1)[:, : len(self.values)]
        fingerprints = np.random.default_rng(0).random(len(holds)) @ holds
        return np.unique(fingerprints, return_inverse=True)[1]


def _search(bits: np.ndarray, target: np.ndarray) -> list[Clause]:
    """Add clauses while they raise F1, and then seek each again, given the others."""
    clauses: list[Clause] = []

    def selected(some: list[Clause]) -> np.ndarray:
        each = [np.bitwise_and.reduce(bits[list(clause)]) for clause in some]
        return np.bitwise_or.reduce([0 * target, *each])

    def worth(some: list[Clause]) -> float:
        chosen = selected(some)
        f1 = 2 * _count(chosen & target) / (_count(chosen) + _count(target))
        return float(f1) - _LEAST_GAIN * sum(map(len, some))

    def best_beside(others: list[Clause]) -> list[Clause]:
        return max(([*others, one] for one in _clauses(bits, target, selected(others))), key=worth)

    while len(clauses) < _MOST_CLAUSES and worth(longer := best_beside(clauses)) > worth(clauses):
        clauses = longer
    for _ in range(len(clauses) * (len(clauses) > 1)):
        clauses = max([*clauses[1:], clauses[0]], best_beside(clauses[1:]), key=worth)
    return sorted(clauses, key=lambda clause: -_count(selected([clause]) & target))


def _clauses(bits: np.ndarray, target: np.ndarray, taken: np.ndarray) -> Iterable[Clause]:
    """The best of each length, by a beam search, to add to those that select the rows `taken`."""
    hits, total = _count(taken & target), _count(taken) + _count(target)
    beam: list[tuple[Clause, np.ndarray]] = [((), ~taken)]
    for _ in range(_MOST_CONDITIONS):
        selected = np.array([rows for _, rows in beam])
        narrowed = selected[:, None] & bits
        half_f1 = (hits + _count(narrowed & target)) / np.maximum(total + _count(narrowed), 1)
        best = _best_distinct(half_f1.ravel())
        pairs = zip(*np.divmod(best, len(bits)), strict=True)
        beam = [((*beam[one][0], int(other)), narrowed[one, other]) for one, other in pairs]
        yield beam[0][0]
        if 2 * half_f1.max() > 1 - _LEAST_GAIN:
            return


def _best_distinct(scores: np.ndarray) -> list[int]:
    """Equal scores mostly come from equal rows, which would fill the beam with one clause."""
    best, left = list[int](), scores.copy()
    while len(best) < _BEAM and left[place := int(left.argmax())] >= 0:
        best.append(place)
        left[left == left[place]] = -1
    return best


def _packed(flags: np.ndarray) -> np.ndarray:
    return np.packbits(np.pad(flags, (0, -len(flags) % 64))).view(np.uint64)


def _count(bits: np.ndarray) -> np.ndarray:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int32)
