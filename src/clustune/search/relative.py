"""Settings in terms that carry over from one dataset to another.

A radius becomes the share of rows that it makes core points, BIRCH's threshold a multiple of the
data's own radius, and `init_size` a share of the rows. Other parameters stay as they are.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from clustune.core.dataset import sample_rows
from clustune.core.digests import canonical
from clustune.core.matrix import Matrix, dense, total_variance
from clustune.core.space import Choice, Params, Space, active, completed

_RADII = ("eps", "cluster_selection_epsilon")
_PROBES, _BLOCK = 1000, 100  # the rows whose neighbours are measured, and how many at a time
_NEIGHBOURS = 101  # the row itself, and as many as the paper's largest min_samples
_DEFAULT_MIN_SAMPLES = 5
_DIGITS = 5  # Enough for any radius, and few enough to type.


class Ruler:
    """`metric` is the algorithm's distance: cosine or euclidean."""

    def __init__(self, X: np.ndarray, metric: str) -> None:
        self._X, self._metric = X, metric

    def relative(self, setting: Params) -> Params:
        scaled = {name: setting[name] / unit for name, unit in self._units(setting).items()}
        for name in setting.keys() & _RADII:
            scaled[name] = float(np.mean(self._core_distances(setting) <= setting[name]))
        return setting | scaled

    def absolute(self, setting: Params) -> Params:
        scaled = {name: setting[name] * unit for name, unit in self._units(setting).items()}
        for name in setting.keys() & _RADII:
            radius = np.quantile(self._core_distances(setting), setting[name])
            scaled[name] = float(radius) * (1 + 1e-4)  # Clear of the distances that it ties with.
        return setting | scaled

    def _units(self, setting: Params) -> dict[str, float]:
        units = {"threshold": self._radius, "init_size": self._X.shape[0]}
        return {name: unit for name, unit in units.items() if name in setting}

    def _core_distances(self, setting: Params) -> np.ndarray:
        points = setting.get("min_samples") or _DEFAULT_MIN_SAMPLES
        return self._nearest[:, int(np.clip(points, 1, self._nearest.shape[1])) - 1]

    @cached_property
    def _radius(self) -> float:
        return float(np.sqrt(total_variance(self._X))) or 1.0

    @cached_property
    def _nearest(self) -> np.ndarray:
        X, blocks = self._X, []
        probes, count = X[sample_rows(X.shape[0], _PROBES, 0)], min(_NEIGHBOURS, X.shape[0])
        for start in range(0, probes.shape[0], _BLOCK):
            distances = self._distances_from(probes[start : start + _BLOCK])
            blocks.append(np.sort(np.partition(distances, count - 1)[:, :count]))
        return np.vstack(blocks)

    def _distances_from(self, rows: Matrix) -> np.ndarray:
        """Without scikit-learn, whose import would take longer than a small search does."""
        products = dense(rows @ self._X.T, "a portfolio")
        own = (rows * rows).sum(axis=1)[:, None]
        if self._metric == "cosine":
            lengths = np.sqrt(own * self._squares)
            return (1 - products / np.where(lengths > 0, lengths, 1)).clip(0, 2)
        return np.sqrt((own + self._squares - 2 * products).clip(0))

    @cached_property
    def _squares(self) -> np.ndarray:
        return (self._X * self._X).sum(axis=1)


def settle(
    listed: list[Params], ruler: Ruler, space: Space, fixed: Params, spare: Iterable[Params]
) -> list[Params]:
    """Relative settings as distinct ones of `space`; those of `spare` fill in what they lack."""
    settings = {}
    for entry, drawn in zip(listed, spare, strict=False):
        drawn = completed(space, drawn)
        # A radius is relative to min_samples, so that has to be settled first.
        settled = fixed | _within(space, drawn | entry, drawn)
        points = {name: settled[name] for name in settled.keys() & {"min_samples"}}
        setting = active(space, _within(space, drawn | ruler.absolute(entry | points), drawn))
        settings[canonical(setting)] = setting
    return list(settings.values())


def _within(space: Space, wanted: Params, otherwise: Params) -> Params:
    setting = {}
    for name, dimension in space.items():
        value = wanted[name]
        if isinstance(dimension, Choice):
            setting[name] = value if value in dimension.values else otherwise[name]
        else:
            value = round(value) if dimension.integer else float(f"{value:.{_DIGITS}g}")
            setting[name] = min(max(value, dimension.low), dimension.high)
    return setting
