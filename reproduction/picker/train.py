"""`train.py FILE [WITHOUT]`: learn the picker from the lessons.

WITHOUT is the number of a fold of families to leave out, or `reproduction` for that study's.
"""

import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from lessons import everything
from scipy.special import expit, softmax
from sets import WORK, Source
from threadpoolctl import threadpool_limits

from clustune.picking.features import Features, stacked
from clustune.picking.picker import FORMAT, Picker

FOLDS = 8
_NETWORKS, _UNITS, _STEPS = 4, 24, 1500
_POOLS, _CANDIDATES = 24, 160  # in a batch, and from each pool
_SHARPNESS = 0.07  # A candidate's target odds fall by a factor of e with each such loss of ARI.
_PACE, _DECAY, _DROPOUT = 0.01, 0.003, 0.2


@dataclass(frozen=True)
class Lesson:
    source: Source
    number: int
    features: Features
    aris: np.ndarray

    @property
    def weight(self) -> float:
        """Less for what is made up or derived, and where no clustering finds the classes."""
        share = 0.35 if self.source.kind == "synthetic" else 0.5 if self.number else 1
        return share * min(max(self.aris.max(), 0) / 0.5, 1)


def fold_of(source: Source) -> int:
    families = sorted({other.family for other in everything()})
    return int(
        np.random.default_rng(0).permutation(len(families))[families.index(source.family)] % FOLDS
    )


def lessons_of(source: Source) -> list[Lesson]:
    with np.load(WORK / "lessons" / f"{source.kind}-{source.name}.npz") as file:
        numbers = range(sum(name.startswith("aris") for name in file))
        names = file["names"].tolist()
        named = [dict(zip(names, file[f"features {n}"].T, strict=True)) for n in numbers]
        return [Lesson(source, n, named[n], file[f"aris {n}"]) for n in numbers]


def learn(lessons: list[Lesson]) -> Picker:
    """The mean of a few networks, which is one network with all their units."""
    names = list(lessons[0].features)
    some = np.vstack([stacked(lesson.features, names)[::20] for lesson in lessons]).astype(float)
    spread = np.where(np.isin(some, [0, 1]).all(axis=0), 0.5, some.std(axis=0) + 1e-3)
    blank = Picker(names, some.mean(axis=0), spread, *np.zeros((3, 0)))
    inputs = [blank.inputs(lesson.features).astype(np.float32) for lesson in lessons]
    networks = [_descend(inputs, lessons, seed) for seed in range(_NETWORKS)]
    hidden, bias, out = map(np.hstack, zip(*networks, strict=True))
    return replace(blank, hidden=hidden, bias=bias, out=out / _NETWORKS)


def _descend(inputs: list[np.ndarray], lessons: list[Lesson], seed: int) -> list[np.ndarray]:
    """AdamW on the cross-entropy between the scores in a pool and its ARIs, both as softmaxes."""
    random, width = np.random.default_rng(seed), inputs[0].shape[1]
    shares = np.array([lesson.weight for lesson in lessons])
    shapes = [(width, _UNITS), (_UNITS,), (_UNITS,)]
    weights = [
        random.normal(0, 0.5 / shape[0] ** 0.5, shape).astype(np.float32) for shape in shapes
    ]
    means, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))
    for step in range(1, _STEPS + 1):
        pools = random.choice(len(lessons), _POOLS, p=shares / shares.sum())
        drawn = [(pool, random.integers(len(inputs[pool]), size=_CANDIDATES)) for pool in pools]
        X = np.array([inputs[pool][rows] for pool, rows in drawn])
        X *= np.float32((random.random((_POOLS, 1, width)) > _DROPOUT) / (1 - _DROPOUT))
        aris = np.array([lessons[pool].aris[rows] for pool, rows in drawn], np.float32)
        pace = _PACE * min(10 * step / _STEPS, 1) * (1 - step / _STEPS)
        slopes = _slopes(X, softmax(aris / _SHARPNESS, axis=1), *weights)
        for weight, mean, square, slope in zip(weights, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += max(0.002, 1 / step) * (slope**2 - square)
            weight -= pace * (mean / (np.sqrt(square) + 1e-8) + weight * _DECAY / _PACE)
    return weights


def _slopes(
    X: np.ndarray, targets: np.ndarray, hidden: np.ndarray, bias: np.ndarray, out: np.ndarray
) -> list[np.ndarray]:
    X = X.reshape(-1, len(hidden))
    sums = X @ hidden + bias
    gates = expit(sums)
    errors = (softmax((sums * gates @ out).reshape(targets.shape), axis=1) - targets).ravel()
    back = errors[:, None] * out * gates * (1 + sums * (1 - gates))
    return [X.T @ back, back.sum(axis=0), errors @ (sums * gates)]


def as_json(picker: Picker) -> str:
    """With a line for each input, so that the file can be read and compared."""

    def rounded(values: np.ndarray, digits: int) -> list:
        return values.astype(float).round(digits).tolist()

    def compact(value: object) -> str:
        return json.dumps(value, separators=(",", ":"))

    columns = rounded(picker.centre, 4), rounded(picker.spread, 4), rounded(picker.hidden, 3)
    inputs = ",\n".join(
        compact({"name": name, "centre": centre, "spread": spread, "weights": weights})
        for name, centre, spread, weights in zip(picker.names, *columns, strict=True)
    )
    return (
        f'{{"format":{FORMAT},"inputs":[\n{inputs}\n],\n'
        f'"bias":{compact(rounded(picker.bias, 3))},\n'
        f'"out":{compact(rounded(picker.out, 3))}}}\n'
    )


def main(path: str, without: str | None = None) -> None:
    if without == "reproduction":
        unseen = {source.family for source in everything() if source.is_in_reproduction}
    else:
        unseen = {source.family for source in everything() if str(fold_of(source)) == without}
    kept = [source for source in everything() if source.family not in unseen]
    picker = learn([lesson for source in kept for lesson in lessons_of(source)])
    Path(path).write_text(as_json(picker))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
