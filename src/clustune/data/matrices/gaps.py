"""Fill the gaps among numbers, in a way that is learnt once and then holds for any rows.

A mean would draw the filled rows together into a cluster of their own. So each gap takes the value
of one similar row, and the gaps of a row take theirs from several.
"""

from dataclasses import dataclass

import numpy as np
from pandas.util import hash_array

from clustune.core.costs import imported
from clustune.core.matrix import Matrix, is_sparse
from clustune.errors import LeftOut, Note, listed

_DONOR_VALUES = 400_000
_DONORS = (60, 500)  # as many rows as hold those values, within these
_NEAR_DONORS = 40  # If none of them has the value, a gap takes the median.
_DRAWN_AMONG = (3, 20)  # the nearest: one for each gap of the row, within these
_DONORS_PER_DRAWN = 20  # at least, so that those drawn among are of the row's own cluster
_BLURRED_STEPS = 32  # A column of the donors has at most so many values,
_BLURRED_ROWS = 3  # each shared by at least so many rows, unless it has only a few.
_FEW_VALUES = 12
_LEAST_FILLED = 0.25
_VALUES_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Filler:
    used: np.ndarray  # the positions of the numbers that are full enough
    donors: np.ndarray  # rows of them, blurred
    averages: bool = False  # the mean of three donors, as in models of format 1

    @classmethod
    def learn(cls, X: Matrix, sample: np.ndarray, names: np.ndarray, notes: list[Note]) -> "Filler":
        """The donors come from the rows in `sample`."""
        if is_sparse(X):
            if count := np.isnan(X.data).sum():
                notes.append(f"took {count:,} missing values for zeros")
            return cls(np.arange(len(names)), np.zeros((1, len(names))))
        gaps = np.isnan(X).sum(axis=0)
        filled = (gaps <= (1 - _LEAST_FILLED) * len(X)) & ~np.isnan(X[sample]).all(axis=0)
        if not filled.all():
            notes.append(LeftOut("left out {}, as mostly empty", [*dict.fromkeys(names[~filled])]))
        if (gaps := gaps * filled).any():
            holed = listed(dict.fromkeys(names[gaps > 0]), 6)
            notes.append(f"filled {gaps.sum():,} missing values in {holed} from similar rows")
        numbers = X[sample][:, filled]
        donors = numbers[: np.clip(_DONOR_VALUES // max(filled.sum(), 1), *_DONORS)]
        if (unknown := np.isnan(donors).all(axis=0)).any():
            donors[:, unknown] = np.nanmedian(numbers[:, unknown], axis=0)
        return cls(np.flatnonzero(filled), _blurred(donors))

    def __call__(self, X: Matrix) -> Matrix:
        X = X if len(self.used) == X.shape[1] else X[:, self.used]
        if not np.isnan(X.data if is_sparse(X) else X).any():
            return X
        X = X.copy()
        if is_sparse(X):
            X.data[np.isnan(X.data)] = 0
            return X
        holed = np.flatnonzero(np.isnan(X).any(axis=1))
        parts = len(holed) * max(self.donors.shape) // _VALUES_AT_ONCE + 1
        for rows in np.array_split(holed, min(parts, len(holed))):
            X[rows] = self._averaged(X[rows]) if self.averages else self._drawn(X[rows])
        return X

    def _drawn(self, X: np.ndarray) -> np.ndarray:
        """The draws follow from the row's neighbours, so a row is always filled alike."""
        near = self._nearest(X)
        rows, columns = np.nonzero(np.isnan(X))
        seeds = hash_array(near[:, :4] @ len(self.donors) ** np.arange(near[:, :4].shape[1]))
        most = np.clip(len(self.donors) // _DONORS_PER_DRAWN, *_DRAWN_AMONG)
        among = np.bincount(rows).clip(min(_DRAWN_AMONG), most).astype(np.uint64)
        ranks = (hash_array(seeds[rows] + columns.astype(np.uint64)) % among[rows]).astype(int)
        for _ in range(near.shape[1]):  # Where a donor lacks the value too, the next one gives it.
            X[rows, columns] = values = self.donors[near[rows, ranks % near.shape[1]], columns]
            left = np.isnan(values)
            rows, columns, ranks = rows[left], columns[left], ranks[left] + 1
        X[rows, columns] = np.nanmedian(self.donors, axis=0)[columns]
        return X

    def _nearest(self, X: np.ndarray) -> np.ndarray:
        """On what each row has. A donor's own gap counts as a usual value."""
        low, middle, high = np.nanquantile(self.donors, [0.05, 0.5, 0.95], axis=0)
        spread = np.nanstd(self.donors.clip(low, high), axis=0)
        spread[spread == 0] = np.inf
        donors, rows = (((values - middle) / spread).clip(-1e3, 1e3) for values in (self.donors, X))
        squares = ~np.isnan(rows) @ np.nan_to_num(donors**2, nan=1).T
        squares -= 2 * np.nan_to_num(rows) @ np.nan_to_num(donors).T
        return squares.round(6).argsort(axis=1, kind="stable")[:, :_NEAR_DONORS]

    def _averaged(self, X: np.ndarray) -> np.ndarray:
        spread = self.donors.std(axis=0)
        spread[spread == 0] = 1
        imputer = imported("sklearn.impute").KNNImputer(n_neighbors=3)
        guessed = imputer.fit(self.donors / spread).transform(X / spread) * spread
        return np.where(np.isnan(X), guessed, X)


def _blurred(donors: np.ndarray) -> np.ndarray:
    """A model is handed around, and filling a gap takes nobody's exact values."""
    varied = (np.diff(np.sort(donors, axis=0), axis=0) > 0).sum(axis=0) >= _FEW_VALUES
    for place in np.flatnonzero(varied):
        column = donors[:, place]
        order = np.argsort(column, kind="stable")[: (~np.isnan(column)).sum()]
        steps = np.arange(len(order)) * min(_BLURRED_STEPS, len(order) // _BLURRED_ROWS)
        steps //= len(order)
        column[order] = (np.bincount(steps, column[order]) / np.bincount(steps))[steps]
    return donors
