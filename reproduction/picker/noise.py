"""`noise.py FILE`: whether structure is reported in single clouds of many kinds and sizes."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from clustune import TunedClustering

Random = np.random.Generator
Maker = Callable[[Random, int, int], Any]  # from the numbers of rows and columns

_SHAPES = ((400, 1), (1500, 2), (60, 3), (500, 5), (150, 12), (400, 40), (300, 500))
_WIDE_SHAPES = ((80, 150), (300, 120), (500, 300), (400, 500))


def gaussian(random: Random, rows: int, width: int) -> np.ndarray:
    return random.normal(size=(rows, width))


def correlated(random: Random, rows: int, width: int) -> np.ndarray:
    """Of up to three factors, with unit variances."""
    factors = gaussian(random, rows, int(random.integers(1, 4)))
    X = factors @ gaussian(random, factors.shape[1], width) + gaussian(random, rows, width)
    return X / X.std(axis=0)


def uniform(random: Random, rows: int, width: int) -> np.ndarray:
    return random.random((rows, width))


def right_skewed(random: Random, rows: int, width: int) -> np.ndarray:
    return random.gamma(random.uniform(1, 3, width), size=(rows, width))


def left_skewed(random: Random, rows: int, width: int) -> np.ndarray:
    return -np.exp(0.7 * correlated(random, rows, width))


def log_normal(random: Random, rows: int, width: int) -> np.ndarray:
    return np.exp(correlated(random, rows, width))


def heavy_tailed(random: Random, rows: int, width: int) -> np.ndarray:
    freedom = random.integers(3, 6)
    return correlated(random, rows, width) / np.sqrt(random.chisquare(freedom, (rows, 1)) / freedom)


def rounded(random: Random, rows: int, width: int) -> np.ndarray:
    return np.rint(correlated(random, rows, width) * random.uniform(1, 4, width)) / 10


def answers(random: Random, rows: int, width: int) -> np.ndarray:
    """From 1 to 5, of one factor."""
    leaning = gaussian(random, rows, 1) * random.uniform(0.5, 1, width)
    return np.rint(3.3 + leaning + 0.8 * gaussian(random, rows, width)).clip(1, 5)


def repeated(random: Random, rows: int, width: int) -> np.ndarray:
    return correlated(random, rows, width)[random.integers(rows // 2, size=rows)]


def with_gaps(random: Random, rows: int, width: int) -> np.ndarray:
    X = correlated(random, rows, width)
    return np.where(random.random(X.shape) < 0.1, np.nan, X)


def with_outliers(random: Random, rows: int, width: int) -> np.ndarray:
    return correlated(random, rows, width) * np.where(random.random((rows, 1)) < 0.02, 6, 1)


def mixed(random: Random, rows: int, width: int) -> pd.DataFrame:
    """Numbers and categories that have nothing to do with one another."""
    width = min(width, 20)
    table = pd.DataFrame(gaussian(random, rows, width)).add_prefix("number")
    for place in range(random.integers(1, 7)):
        levels = list("abcdef")[: random.integers(2, 7)]
        shares = random.dirichlet(np.full(len(levels), 3))
        table[f"category{place}"] = random.choice(levels, rows, p=shares)
    return table


def cells(random: Random, rows: int, width: int) -> np.ndarray:
    """Of one type, at unequal depths."""
    depths = random.lognormal(0, random.uniform(0.3, 0.9), (rows, 1))
    return random.poisson(depths * random.gamma(0.4, 2, width)).astype(float)


def texts(random: Random, rows: int, width: int) -> pd.DataFrame:
    words = ["".join(random.choice(list("bdfgklmnaeiou"), 6)) for _ in range(width)]
    shares = 1 / np.arange(2, width + 2)
    lengths = random.integers(5, random.integers(10, 60), rows)
    drawn = (random.choice(words, length, p=shares / shares.sum()) for length in lengths)
    return pd.DataFrame({"text": [" ".join(text) for text in drawn]})


def unit_vectors(random: Random, rows: int, width: int) -> np.ndarray:
    X = gaussian(random, rows, width) / np.arange(1, width + 1) ** random.uniform(0, 0.6)
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def walks(random: Random, rows: int, width: int) -> np.ndarray:
    return gaussian(random, rows, width).cumsum(axis=1)


_KINDS: dict[str, list[Maker]] = {
    "Gaussian or uniform": [gaussian, correlated, uniform],
    "skewed or heavy-tailed": [right_skewed, left_skewed, log_normal, heavy_tailed],
    "rounded or with categories": [rounded, answers, mixed],
    "with repeats, gaps or outliers": [repeated, with_gaps, with_outliers],
    "of counts, texts, vectors or series": [cells, texts, unit_vectors, walks],
}
_WIDE = (cells, texts, unit_vectors, walks)


def clouds(seed: int = 1) -> Iterator[tuple[str, str, Any]]:
    """Each one's name, kind and rows. No constant was chosen on those of the default seed."""
    random = np.random.default_rng(seed)
    for kind, makers in _KINDS.items():
        for make in makers:
            for rows, width in _WIDE_SHAPES if make in _WIDE else _SHAPES:
                yield f"{make.__name__}-{rows}x{width}", kind, make(random, rows, width)


def main(path: str) -> None:
    rows = []
    for name, kind, X in clouds():
        found = TunedClustering(n_jobs=1).fit(X).has_structure_
        rows.append((name, "cloud", kind, float(found)))
    pd.DataFrame(rows, columns=["set", "kind", "what", "value"]).to_csv(path, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
