"""From a scored pool to the pick and its alternatives."""

import numpy as np

from clustune.clustering.request import MOST_CLUSTERS
from clustune.errors import InputError
from clustune.picking.choice import Beliefs, consensus, shortlist, within
from clustune.picking.guidance import Guide
from clustune.picking.pool import Candidate, Pool

_SHORTLIST = 5


def choose(
    pool: Pool, guide: Guide, wanted: tuple[int, int] | None
) -> list[tuple[Candidate, float]]:
    if wanted == (1, 1):
        return [(Candidate(next(iter(pool.views)), "none", {}, 0 * pool.labels[0]), 0.0)]
    if not (allowed := within(pool.candidates, wanted)).any():
        raise InputError("the rows differ too little for so many clusters; ask for fewer")
    beliefs = Beliefs.of(pool.candidates, np.where(allowed, guide.scores, -np.inf))
    offered = pool.candidates + consensus(pool, beliefs)
    offered = [one for one, fits in zip(offered, within(offered, wanted), strict=True) if fits]
    picks = shortlist(offered, beliefs, _SHORTLIST)
    refined = guide.refine(pool, beliefs, picks[0][0], wanted[1] if wanted else MOST_CLUSTERS)
    if refined and within([refined], wanted)[0]:
        return shortlist(offered, beliefs, _SHORTLIST, refined)
    return picks
