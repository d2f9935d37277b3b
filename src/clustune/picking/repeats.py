"""Equal rows: copies, which say nothing, and the ties of coarse values, which show density."""

import numpy as np
from pandas.util import hash_array

from clustune.core.layout import Layout, Role
from clustune.core.matrix import Matrix, is_sparse

_VALUES_AT_ONCE = 2_000_000
_FEW_PATTERNS = 8  # So few different rows are the groups themselves.
_WIDEST_COARSE = 200  # In more columns, rows are not equal by chance.
_TIES_PER_NEIGHBOUR = 3  # A row may be this much commoner than all those one step from it.
_MOST_STEPS = 10**6  # A column whose range holds more is not rounded, for our purpose.
_FEW_COLUMNS = 3  # where the stripes of one rounded column would pass for clusters
_MOST_UNTIED = 0.9  # of the rows; with more different ones, ties do no harm


def fingerprints(X: Matrix) -> np.ndarray:
    """A number for each row, which only equal rows share. Adding 0 turns -0 into 0."""
    weights = _odd_numbers(X.shape[1])
    if is_sparse(X):
        terms = hash_array(X.data + 0.0) * weights[X.indices] * (X.data != 0)
        return np.diff(np.append(np.uint64(0), terms.cumsum())[X.indptr])
    parts = np.array_split(X, X.size // _VALUES_AT_ONCE + 1)
    return np.concatenate([hash_array((p + 0.0).ravel()).reshape(p.shape) @ weights for p in parts])


def distinct_rows(X: Matrix) -> int:
    return len(np.unique(fingerprints(X)))


def without_copies(X: Matrix, layout: Layout, rows: np.ndarray) -> np.ndarray:
    """Of equal `rows`, the first; and as many more as the rows one step from them bear out."""
    _, first, pattern, counts = np.unique(fingerprints(X)[rows], True, True, True)
    if len(counts) == len(rows) or len(counts) <= _FEW_PATTERNS:
        return rows
    counts //= np.gcd.reduce(counts)  # A whole file may have been appended to itself.
    allowed = np.ones(len(counts))
    if not is_sparse(X) and X.shape[1] <= _WIDEST_COARSE and counts.max() > 1:
        allowed += _TIES_PER_NEIGHBOUR * _rows_one_step_away(X[rows[first]], counts, layout)
    by_pattern = np.argsort(pattern, kind="stable")
    ordered = pattern[by_pattern]
    earlier = np.empty(len(rows), int)
    earlier[by_pattern] = np.arange(len(rows)) - np.searchsorted(ordered, ordered)
    return rows[earlier < np.minimum(counts, allowed)[pattern]]


def unrounded(X: Matrix, layout: Layout, random: np.random.Generator) -> Matrix:
    """With rounded numbers spread over their step, where their ties would pass for clusters."""
    if (
        is_sparse(X)
        or X.shape[1] > _WIDEST_COARSE
        or (distinct := distinct_rows(X)) <= _FEW_PATTERNS
    ):
        return X
    if X.shape[1] > _FEW_COLUMNS and distinct > _MOST_UNTIED * len(X):
        return X
    steps = _grid_steps(X)
    steps[(layout.roles != Role.NUMBER) | (np.ptp(X, axis=0) < 1.5 * steps)] = 0  # as of yes or no
    return X + steps * random.uniform(-0.5, 0.5, X.shape)


def rounding_steps(X: np.ndarray, quantile: float = 0.5) -> np.ndarray:
    """In each column, that quantile of the gaps between neighbouring values; 0 if it has one value.

    The median is the step that most values keep to, and the least is one that all do.
    """
    gaps = np.diff(np.sort(X, axis=0), axis=0, prepend=X.min(axis=0, keepdims=True))
    gaps.sort(axis=0)
    ties = (gaps == 0).sum(axis=0)
    places = ties + np.floor(quantile * (len(X) - ties - 1)).astype(int)
    return gaps[places.clip(max=len(X) - 1), np.arange(X.shape[1])]


def _grid_steps(X: np.ndarray) -> np.ndarray:
    """The least step of each column; 0 if it is not rounded."""
    least = rounding_steps(X, 0)
    return np.where(least * _MOST_STEPS > np.ptp(X, axis=0), least, 0)


def _rows_one_step_away(patterns: np.ndarray, counts: np.ndarray, layout: Layout) -> np.ndarray:
    """How many rows differ from each pattern in one category, or by one step of one number."""
    steps, weights = _grid_steps(patterns), _odd_numbers(patterns.shape[1])
    stepped = (layout.roles == Role.NUMBER) & (steps > 0)

    def term(column: int) -> np.ndarray:
        values = patterns[:, column]
        if stepped[column]:
            return (
                np.rint((values - values.min()) / steps[column]).astype(np.uint64) * weights[column]
            )
        return hash_array(values + 0.0) * weights[column]

    def rows_with(wanted: np.ndarray, keys: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(keys, return_inverse=True)
        nearest = np.searchsorted(distinct, wanted).clip(max=len(distinct) - 1)
        return np.bincount(places, counts)[nearest] * (distinct[nearest] == wanted)

    def key(columns: np.ndarray) -> np.ndarray:
        return sum(map(term, columns.tolist()), np.zeros(len(counts), np.uint64))

    keys, found = key(np.arange(len(steps))), np.zeros(len(counts))
    for weight in weights[stepped]:
        found += rows_with(keys + weight, keys) + rows_with(keys - weight, keys)
    for source in np.unique(layout.sources[np.isin(layout.roles, (Role.CATEGORY, Role.AXIS))]):
        rest = keys - key(np.flatnonzero(layout.sources == source))
        found += rows_with(rest, rest) - counts
    return found


def _odd_numbers(count: int) -> np.ndarray:
    return hash_array(np.arange(count)) | np.uint64(1)
