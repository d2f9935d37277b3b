"""A view is a representation: operations that were fitted to some rows and apply to any."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from clustune.core.matrix import Matrix
from clustune.picking.operations import OPERATIONS, TAPS, windows

Operation = tuple[str, dict[str, np.ndarray]]
_VALUES_AT_ONCE = 4_000_000
_ROWS_AT_ONCE = 50_000


def apply(operations: Sequence[Operation], X: Matrix) -> np.ndarray:
    for name, arrays in operations:
        X = OPERATIONS[name](X, **arrays)
    return X


def apply_in_parts(operations: Sequence[Operation], X: Matrix) -> Iterator[np.ndarray]:
    step = min(max(_VALUES_AT_ONCE // X.shape[1], 1), _ROWS_AT_ONCE)
    for start in range(0, X.shape[0], step):
        yield apply(operations, X[start : start + step])


@dataclass(frozen=True)
class View:
    """`points` is what `operations` make of the rows. Each method gives a view with one more."""

    points: Matrix
    operations: tuple[Operation, ...] = ()

    def then(self, name: str, **arrays: Any) -> "View":
        step = name, {key: np.asarray(value) for key, value in arrays.items()}
        return View(apply((step,), self.points), (*self.operations, step))

    def times(self, factor: Any) -> "View":
        return self.then("scale", centre=0.0, factor=factor, limit=np.inf)

    def over(self, spread: Any, limit: float = np.inf) -> "View":
        """Centred and divided. A column that only rounding moves becomes zeros."""
        centre = self.points.mean(axis=0)
        factor = 1 / np.where(spread > 1e-12 * np.abs(centre), spread, np.inf)
        return self.then("scale", centre=centre, factor=factor, limit=limit)

    def standardized(self, limit: float = np.inf) -> "View":
        return self.over(self.points.std(axis=0), limit)

    def normalized(self) -> "View":
        """With a total variance of 1, so that constants need not mind the data's units."""
        return self.over(np.sqrt(self.points.var(axis=0).sum()) or 1.0)

    def unit(self) -> "View":
        return self.then("unit")

    def first(self, count: int) -> "View":
        return self.then("columns", kept=np.arange(min(max(count, 2), self.points.shape[1])))

    def whitened(self, power: float = 1) -> "View":
        return self.over(self.points.std(axis=0) ** power)

    def components(self, count: int = 50) -> "View":
        centre = self.points.mean(axis=0)
        return self.then("project", centre=centre, axes=_axes(self.points - centre, count))

    def unskewed(self, among: np.ndarray | bool = True) -> "View":
        X, which = self.points, np.flatnonzero(skewed(self.points) & among)
        low = np.quantile(X[:, which], 0.005, axis=0)
        above = np.abs(X[:, which] - low)
        middle = np.median(above, axis=0)
        knee = np.where(middle > 0, middle, above.mean(axis=0)) / 3
        return self.then("unskew", which=which, low=low, knee=knee)

    def convolved(self, random: np.random.Generator) -> "View":
        rows, length = self.points.shape
        dilations = np.unique(np.geomspace(1, (length - 1) / (TAPS - 1), 8).astype(int))
        taps = np.tile(np.array([2] * 3 + [-1] * 6, np.float32), (len(dilations), 32, 1))
        kernels, levels = random.permuted(taps, axis=2), []
        for dilation, own in zip(dilations, kernels, strict=True):
            some = self.points[random.integers(rows, size=8)]
            responses = np.sort(own @ windows(some, dilation).reshape(TAPS, -1))
            places = random.uniform(0.05, 0.95, (len(own), 2)) * responses.shape[1]
            # A little above the response drawn, whose own row would otherwise turn on rounding.
            levels.append(np.take_along_axis(responses, places.astype(int), 1) + 1e-5 * some.std())
        return self.then("convolve", dilations=dilations, kernels=kernels, levels=levels)


def two_valued(X: np.ndarray) -> np.ndarray:
    return ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0)


def skewed(X: np.ndarray) -> np.ndarray:
    """The columns with a long right tail."""
    gaps = X - X.mean(axis=0)
    gaps /= np.maximum(np.abs(gaps).max(axis=0), 1e-300)
    squares = gaps * gaps
    return ((squares * gaps).mean(axis=0) > squares.mean(axis=0) ** 1.5) & ~two_valued(X)


def _axes(centred: np.ndarray, count: int) -> np.ndarray:
    """The leading principal axes, by subspace iteration where there are many to choose from."""
    basis = np.eye(centred.shape[1]) if centred.shape[1] <= 2 * count else None
    centred = centred / (np.abs(centred).max() or 1)
    if basis is None:
        X = centred.astype(np.float32)
        left = np.random.default_rng(0).standard_normal((len(X), count + 10), np.float32)
        for _ in range(4):
            basis = scipy.linalg.qr(X.T @ left, mode="economic")[0]
            left = scipy.linalg.qr(X @ basis, mode="economic")[0]
    scores = centred @ basis
    variances, turns = np.linalg.eigh(scores.T @ scores)
    kept = np.clip((variances > 1e-9 * variances[-1]).sum(), 1, count)
    axes = basis @ turns[:, ::-1][:, :kept]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(kept)])
