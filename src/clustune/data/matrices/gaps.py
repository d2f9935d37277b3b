"""Fill the gaps among numbers, in a way that is learnt once and then holds for any rows."""

from dataclasses import dataclass

import numpy as np
from sklearn.impute import KNNImputer

from clustune.core.matrix import Matrix, is_sparse
from clustune.errors import Note, listed

_DONORS = 500
_DONORS_WIDTH = 200  # Wider data has one donor, the row of medians.
_LEAST_FILLED = 0.25
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Filler:
    used: np.ndarray  # the positions of the numbers that are full enough
    donors: np.ndarray  # rows of them, without gaps

    @classmethod
    def learn(cls, X: Matrix, sample: np.ndarray, names: np.ndarray, notes: list[Note]) -> "Filler":
        """Notes count all rows, but what is learnt comes from those in `sample`."""
        if is_sparse(X):
            if count := np.isnan(X.data).sum():
                notes.append(f"took {count:,} missing values for zeros")
            return cls(np.arange(len(names)), np.zeros((1, len(names))))
        filled = (~np.isnan(X[sample])).mean(axis=0) >= _LEAST_FILLED
        if not filled.all():
            notes.append(f"left out {listed(names[~filled])}, as mostly empty")
        wide = filled.sum() > _DONORS_WIDTH
        if (gaps := np.isnan(X).sum(axis=0) * filled).any():
            source = "the median" if wide else "the most similar rows"
            holed = listed(names[gaps > 0])
            notes.append(f"filled {gaps.sum():,} missing values in {holed} from {source}")
        numbers = X[sample][:, filled]
        medians = (np.nanmedian if gaps.any() else np.median)(numbers, axis=0, keepdims=True)
        fullest = numbers[np.isnan(numbers).sum(axis=1).argsort(kind="stable")[:_DONORS]]
        donors = medians if wide else fullest
        return cls(np.flatnonzero(filled), np.where(np.isnan(donors), medians, donors))

    def __call__(self, X: Matrix) -> Matrix:
        X = X if len(self.used) == X.shape[1] else X[:, self.used]
        if not np.isnan(X.data if is_sparse(X) else X).any():
            return X
        X = X.copy()
        if is_sparse(X):
            X.data[np.isnan(X.data)] = 0
            return X
        spread = self.donors.std(axis=0)
        spread[spread == 0] = 1
        imputer = KNNImputer(n_neighbors=3).fit(self.donors / spread)
        holed = np.flatnonzero(np.isnan(X).any(axis=1))
        for rows in np.array_split(holed, len(holed) // _ROWS_AT_ONCE + 1):
            guessed = imputer.transform(X[rows] / spread) * spread
            X[rows] = np.where(np.isnan(X[rows]), guessed, X[rows])
        return X
