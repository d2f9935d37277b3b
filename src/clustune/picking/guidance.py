"""What a few known classes change, and whose classes to ask for.

Both rest on Gaussian processes, in which two rows are alike if good candidates join them, or if
they lie near each other.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from clustune.kernels.distances import squared_norms, squared_table
from clustune.picking.choice import Beliefs, settled
from clustune.picking.pool import Candidate, Pool
from clustune.scoring.agreement import agreements

# Limits on rows, as the time grows with their cube.
_ASKED_AMONG = 1500
_LEARNT_FROM = 1000

# Chosen by comparing variants on the sets of docs/picking.md, with some of their labels known.
_EVIDENCE = 4  # the log odds for an ARI of 1 with the known classes, times the root of their rows
_ASKING_TEMPERATURE = 2  # Scores are divided by it, so that more candidates are believed.
_VOTING_TEMPERATURE = 3
_ERROR_TEMPERATURE = 0.7  # A view's vote falls by a factor of e with each such squared error.
_NEARNESS_ALONE = 2  # the weight of nearness in a kernel of its own,
_NEARNESS_IN_VIEW = 0.5  # beside the candidates of one view,
_NEARNESS_OVERALL = 0.3  # and beside those of all
_ASKING_NOISE = 0.1  # the variance of a label
_VOTING_NOISE = 0.05
_SHARED_VARIANCE = 0.1  # of all rows, which lets a class be common or rare
_REACHED_CHANCE = 0.5  # of sharing a cluster with some labelled row


@dataclass(frozen=True)
class Guide:
    candidates: list[Candidate]
    points: dict[str, np.ndarray]  # by view
    prior: np.ndarray  # the picker's scores
    scores: np.ndarray  # and those once the classes are seen
    classes: np.ndarray  # -1 where unknown

    @classmethod
    def of(cls, pool: Pool, prior: np.ndarray, classes: np.ndarray) -> "Guide":
        known = np.flatnonzero(classes >= 0)
        scores = prior
        if len(known) > 1:
            fits = agreements(classes[None, known], pool.labels[:, known])[0]
            scores = prior + _EVIDENCE * len(known) ** 0.5 * fits
        points = {name: view.points for name, view in pool.views.items()}
        return cls(pool.candidates, points, prior, scores, classes)

    def ask(self, count: int) -> np.ndarray:
        """Unlabelled rows, each of which removes most of the variance that is left."""
        known = np.flatnonzero(self.classes >= 0)[:_LEARNT_FROM]
        unknown = np.flatnonzero(self.classes < 0)
        rows = np.concatenate([known, unknown[:_ASKED_AMONG]])
        beliefs = Beliefs.of(self.candidates, (self.prior + self.scores) / 2 / _ASKING_TEMPERATURE)
        nearness = sum(_nearness(squared_table(points[rows])) for points in self.points.values())
        left = beliefs.together(rows)[rows] + _NEARNESS_OVERALL / len(self.points) * nearness
        given = len(known)
        among_known = left[:given, :given] + _ASKING_NOISE * np.eye(given)
        explained = np.linalg.solve(among_known, left[:given, given:])
        left = (left[given:, given:] - left[given:, :given] @ explained).astype(np.float32)
        asked: list[int] = []
        for _ in range(min(count, len(left))):
            gains = np.einsum("ij,ij->i", left, left) / (left.diagonal() + _ASKING_NOISE)
            gains[asked] = -1
            asked.append(row := int(gains.argmax()))
            left -= np.outer(left[row], left[row] / (left[row, row] + np.float32(_ASKING_NOISE)))
        return np.concatenate([unknown[asked], unknown[_ASKED_AMONG:]])[:count]

    def refine(self, pool: Pool, beliefs: Beliefs, pick: Candidate, most: int) -> Candidate | None:
        """Each row with its likeliest class; but far from all labels, `pick`'s clusters stay.

        So classes that nobody labelled are not lost, as long as there are at `most` so many in all.
        """
        if len(known := np.flatnonzero(self.classes >= 0)) < 2:
            return None
        labels = self._likeliest(known[:_LEARNT_FROM])
        with_known = [np.isin(one, one[known]) for one in beliefs.labels]
        reached = beliefs.chances @ with_known >= _REACHED_CHANCE
        sizes = np.bincount(pick.labels[~reached], minlength=pick.count)
        room = max(most - len(np.unique(self.classes[known])), 0)
        largest = np.argsort(-sizes, kind="stable")[:room]
        kept = largest[2 * sizes[largest] >= np.bincount(pick.labels)[largest]]
        own = ~reached & np.isin(pick.labels, kept)
        labels[own] = self.classes.max() + 1 + pick.labels[own]
        labels[known] = self.classes[known]
        refined = settled(pool, beliefs, "labels", labels)
        return refined if refined.count > 1 else None

    def _likeliest(self, known: np.ndarray) -> np.ndarray:
        """Half the vote is the believed candidates'. The views share the rest, each by how well it
        predicts a label from the others."""
        classes, codes = np.unique(self.classes[known], return_inverse=True)
        targets = np.eye(len(classes))[codes]
        fits, nearness = [], []
        views = np.array([candidate.view for candidate in self.candidates])
        for name, points in self.points.items():
            norms = squared_norms(points)
            squares = norms[:, None] + norms[known] - 2 * points @ points[known].T
            nearness.append(near := _nearness(squares.clip(0)))
            fits.append(_regress(_NEARNESS_ALONE * near, known, targets))
            if name in views:
                scores = np.where(views == name, self.prior / _VOTING_TEMPERATURE, -np.inf)
                own = Beliefs.of(self.candidates, scores).together(known)
                fits.append(_regress(own + _NEARNESS_IN_VIEW * near, known, targets))
        guesses, errors = map(np.array, zip(*fits, strict=True))
        votes = np.tensordot(softmax(-errors / _ERROR_TEMPERATURE), guesses, 1)
        believed = Beliefs.of(self.candidates, self.scores / _VOTING_TEMPERATURE).together(known)
        votes += _regress(believed + _NEARNESS_OVERALL * np.mean(nearness, axis=0), known, targets)[
            0
        ]
        return classes[votes.argmax(axis=1)]


def _nearness(squares: np.ndarray) -> np.ndarray:
    """From squared distances, which are 2 on average in any view."""
    return np.exp(-np.sqrt(squares / 2))


def _regress(
    kernel: np.ndarray, known: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, float]:
    """The targets of all rows, and the squared error of leaving each known one out."""
    kernel = kernel + _SHARED_VARIANCE
    inverse = np.linalg.inv(kernel[known] + _VOTING_NOISE * np.eye(len(known)))
    weights = inverse @ targets
    return kernel @ weights, ((weights / inverse.diagonal()[:, None]) ** 2).sum()
