"""From a scored pool to the pick and its alternatives."""

from dataclasses import replace

import numpy as np

from clustune.clustering.request import MOST_CLUSTERS
from clustune.clustering.sizes import enlarged
from clustune.core.matrix import Matrix
from clustune.errors import InputError
from clustune.picking.choice import Beliefs, consensus, shortlist, within
from clustune.picking.guidance import Guide
from clustune.picking.joining import presentable
from clustune.picking.many_groups import ManyGroups
from clustune.picking.pool import Candidate, Pool
from clustune.picking.views import View, apply
from clustune.scoring.agreement import agreements

Chosen = list[tuple[Candidate, float]]  # each with its support

_SHORTLIST = 5
_MENDED = 30  # of the most believed candidates, where their clusters are too small
_LEAST_AGREEMENT = 0.9  # ARI with the known classes
_TINY = 0.1  # of the mean size. Such a cluster does not count towards a wanted range.


def choose(
    pool: Pool,
    guide: Guide,
    wanted: tuple[int, int] | None,
    least_share: float = 0,
    join_weak: bool = True,
) -> Chosen:
    """No cluster is to hold less than `least_share` of the rows.

    Weak clusters are never joined where their number is `wanted`, or some classes are known.
    """
    whole = [(Candidate(next(iter(pool.views)), "none", {}, 0 * pool.labels[0]), 0.0)]
    if wanted == (1, 1):
        return whole
    if not (allowed := _allowed(pool.candidates, wanted, guide)).any():
        raise InputError("the rows differ too little for so many clusters; ask for fewer")
    beliefs = Beliefs.of(pool.candidates, np.where(allowed, guide.scores, -np.inf))

    def large_enough(candidate: Candidate) -> Candidate:
        points, rows = pool.views[candidate.view].points, len(candidate.labels)
        fewest = wanted[0] if wanted else 1
        labels = enlarged(candidate.labels, points, np.ones(rows), least_share * rows, fewest)
        return replace(candidate, labels=labels)

    offered = pool.candidates + consensus(pool, beliefs)
    if least_share:
        offered = [one for one in offered if _shares(one).min() >= least_share]
        offered += [one for one in map(large_enough, beliefs.candidates[:_MENDED]) if one.count > 1]
    allowed = _allowed(offered, wanted, guide)
    if not (offered := [one for one, fits in zip(offered, allowed, strict=True) if fits]):
        return whole
    picks = shortlist(offered, beliefs, _SHORTLIST)
    if join_weak and not wanted and guide.classes.max() < 0:
        pick = presentable(picks[0][0], pool, beliefs)
        if pick is not picks[0][0] and _shares(pick).min() >= least_share:
            return shortlist(offered, beliefs, _SHORTLIST, pick)
    refined = guide.refine(pool, beliefs, picks[0][0], wanted[1] if wanted else MOST_CLUSTERS)
    if refined and within([refined], wanted)[0]:
        return shortlist(offered, beliefs, _SHORTLIST, large_enough(refined))
    return picks


def with_many_groups(
    many: ManyGroups, X: Matrix, pool: Pool, guide: Guide, chosen: Chosen
) -> tuple[Pool, Chosen]:
    """They become the pick, unless the known classes go against them. `X` has the pool's rows."""
    labels, known = many(X), guide.classes >= 0
    if (
        known.any()
        and agreements(labels[None, known], guide.classes[None, known]) < _LEAST_AGREEMENT
    ):
        return pool, chosen
    view = View(apply(many.assigner.operations, X), tuple(many.assigner.operations))
    pick = Candidate("measurements", "many-groups", {}, labels, many.assigner)
    beliefs = Beliefs.of(pool.candidates, guide.scores)
    others = shortlist([candidate for candidate, _ in chosen], beliefs, _SHORTLIST, pick)
    return replace(pool, views=pool.views | {pick.view: view}), others


def _shares(candidate: Candidate) -> np.ndarray:
    return np.bincount(candidate.labels) / len(candidate.labels)


def _allowed(
    candidates: list[Candidate], wanted: tuple[int, int] | None, guide: Guide
) -> np.ndarray:
    """ARI hardly sees tiny clusters, so a coarse partition could slip into a range by a few.

    Known classes may show that such clusters are real.
    """
    allowed = within(candidates, wanted)
    if not wanted or guide.classes.max() >= 0:
        return allowed
    sound = np.array([(_shares(one) * one.count >= _TINY).sum() for one in candidates])
    preferred = allowed & (sound >= wanted[0])
    return preferred if preferred.any() else allowed
