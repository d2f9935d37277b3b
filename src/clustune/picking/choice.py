"""Choose the clusterings that agree most with those that the picker believes in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustune.core.partition import as_partition
from clustune.kernels.tallies import co_association
from clustune.picking.pool import Candidate, Pool, first_twins
from clustune.picking.trees import AVERAGE, Tree
from clustune.scoring.agreement import agreements

# Chosen by comparing variants on the sets of docs/picking.md.
_BELIEVED = 150  # candidates
_MOST_ALIKE = 0.8  # An alternative has a lower ARI with all before it.
_OWN_WORTH = 0.1  # the weight of an alternative's expected ARI, beside what it adds to the list
_VIEW_CHANCE_POWER = 0.1  # so that in finding a partition's view, likeness outweighs belief
_ROWS_PER_CONSENSUS_ROW = 200  # A cluster of the consensus holds at least one row in so many.
_MEANS_PER_LEAST = 6  # Among many clusters, it may be so many times smaller than their mean.
_EVERY_COUNT_BELOW = 45  # Above, the consensus is cut only where a believed candidate is.
_TIED_DECIMALS = 9  # Values that differ only by rounding are tied.


@dataclass(frozen=True)
class Beliefs:
    """Some candidates, and for each the chance that it is the truth."""

    candidates: list[Candidate]
    chances: np.ndarray

    @classmethod
    def of(
        cls, candidates: list[Candidate], scores: np.ndarray, most: int = _BELIEVED
    ) -> "Beliefs":
        best = np.argsort(-scores, kind="stable")[: min(most, np.isfinite(scores).sum())]
        odds = np.exp(scores[best] - scores.max())
        return cls([candidates[place] for place in best], odds / odds.sum())

    @cached_property
    def labels(self) -> np.ndarray:
        return np.array([candidate.labels for candidate in self.candidates], np.int16)

    def together(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The chance that each row shares a cluster with each of `rows`."""
        return co_association(self.labels, self.chances, rows)

    @cached_property
    def all_together(self) -> np.ndarray:
        return self.together()

    def drawn(self, count: int) -> list[Candidate]:
        """At even steps through their chances, so that each comes as often as it is likely."""
        places = np.searchsorted(self.chances.cumsum(), (np.arange(count) + 0.5) / count)
        return [self.candidates[place] for place in places]

    def view_for(self, labels: np.ndarray) -> str:
        """The view that best bears out a partition that no one view made."""
        support = agreements(labels[None], self.labels)[0] * self.chances**_VIEW_CHANCE_POWER
        return self.candidates[support.argmax()].view


def within(candidates: list[Candidate], wanted: tuple[int, int] | None) -> np.ndarray:
    counts = np.array([candidate.count for candidate in candidates])
    return (wanted[0] <= counts) & (counts <= wanted[1]) if wanted else counts > 0


def settled(pool: Pool, beliefs: Beliefs, method: str, labels: np.ndarray) -> Candidate:
    view = beliefs.view_for(labels)
    labels = as_partition(labels[first_twins(pool.views[view].points)], len(labels))
    return Candidate(view, method, {}, labels.astype(np.int16))


def consensus(pool: Pool, beliefs: Beliefs) -> list[Candidate]:
    """Average linkage on the chance that two rows lie apart."""
    apart = np.maximum(1 - beliefs.all_together, 0)
    counts = {candidate.count for candidate in beliefs.candidates}
    counts |= set(range(2, min(max(counts), _EVERY_COUNT_BELOW)))
    usual = np.exp(beliefs.chances @ np.log([one.count for one in beliefs.candidates]))
    least = max(int(len(apart) / max(_ROWS_PER_CONSENSUS_ROW, _MEANS_PER_LEAST * usual)), 2)
    cuts = Tree.of(apart, AVERAGE).cuts(sorted(counts), least, apart)
    found = (settled(pool, beliefs, "consensus", labels) for labels in cuts)
    return [candidate for candidate in found if candidate.count > 1]


def shortlist(
    candidates: list[Candidate], beliefs: Beliefs, size: int, first: Candidate | None = None
) -> list[tuple[Candidate, float]]:
    """The pick, then others that really differ, each with its expected ARI.

    They include a coarser and a finer one where there are such. Each other is the one that most
    raises the expected ARI of the best on the list.
    """
    candidates = [first, *candidates] if first else candidates
    labels = np.array([candidate.labels for candidate in candidates])
    counts = np.array([candidate.count for candidate in candidates])
    fits = agreements(labels, beliefs.labels)
    expected = fits @ beliefs.chances
    # Of equal partitions, the first comes from a plain method.
    chosen = [0 if first else int(expected.round(_TIED_DECIMALS).argmax())]
    free = np.ones(len(labels), bool)
    kinds = [counts < counts[chosen[0]], counts > counts[chosen[0]], *[True] * size]
    for kind in kinds:
        free &= agreements(labels[chosen[-1:]], labels)[0] < _MOST_ALIKE
        if len(chosen) < size and (free & kind).any():
            gains = np.maximum(fits, fits[chosen].max(axis=0)) @ beliefs.chances
            gains = (gains + _OWN_WORTH * expected).round(_TIED_DECIMALS)
            chosen.append(int(np.where(free & kind, gains, -np.inf).argmax()))
    chosen[1:] = sorted(chosen[1:], key=lambda place: -expected[place])
    return [(candidates[place], float(expected[place])) for place in chosen]
