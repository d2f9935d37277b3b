"""Say what was done to find the clusters."""

import numpy as np
import pandas as pd

from clustune.clustering.model import CLOSE_CALL, Model
from clustune.clustering.sampling import Sample
from clustune.core.matrix import is_sparse
from clustune.data.columns.kind import Quantity
from clustune.data.columns.table import Table
from clustune.errors import Note, Rank, Remark
from clustune.picking.joining import worth
from clustune.picking.pool import Candidate, Pool
from clustune.picking.views import skewed

_CLOSE = 0.03  # in worth; chosen on half of the tables of benchmarks/seeds.py


def search_notes(
    table: Table, sample: Sample, pool: Pool, pick: Candidate, classes: np.ndarray
) -> list[Note]:
    notes: list[Note] = []
    if (classes >= 0).sum() > 1 and pick.method != "labels":
        notes.append("the labels guided the pick, but its clusters may split or join their classes")
    is_logged = any(name == "unskew" for name, _ in pool.views[pick.view].operations)
    for column in table.columns if is_logged else []:
        if isinstance(kind := column.kind, Quantity) and not (
            kind.one_scale or is_sparse(column.values)
        ):
            numbers, headings = column.values[sample.rows], kind.headings
            filled = np.where(np.isnan(numbers), pd.DataFrame(numbers).median(), numbers)
            if long := [headings[place] for place in np.flatnonzero(skewed(filled))]:
                said = "put the skewed {} on a log scale"
                notes.append(Remark(said, long, rank=Rank.ROUTINE))
    if len(sample.rows) < len(sample.ordinary):
        said = f"searched {len(sample.rows):,} random rows, and placed the others by their nearest"
        notes.append(Remark(said, rank=Rank.ROUTINE))
    return notes


def close_call(model: Model) -> list[Note]:
    """Whether an alternative with another number of clusters is worth nearly as much."""
    if model.request.wanted or model.clusterings[0].method in ("labels", "many-groups", "none"):
        return []  # Support did not decide the number.
    counts = [len(model.as_found(which).numbers) for which in range(len(model.clusterings))]
    worths = [worth(one.support, counts[which]) for which, one in enumerate(model.clusterings)]
    rivals = [which for which, count in enumerate(counts) if count != counts[0]]
    if not rivals or worths[best := max(rivals, key=worths.__getitem__)] < worths[0] - _CLOSE:
        return []
    said = f"the pick of {counts[0]} clusters {CLOSE_CALL}: "
    said += f"alternative {best}, with {counts[best]} clusters, is about as good"
    return [Remark(said, rank=Rank.CHANGES)]
