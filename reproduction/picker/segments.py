"""Synthetic tables to learn from: plain Gaussian groups, and customers with untidy columns."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

Random = np.random.Generator


def gaussians(random: Random, rows: int) -> tuple[np.ndarray, np.ndarray]:
    count, width = int(2 * 10 ** random.random()), int(4 * 20 ** random.random())
    classes = random.choice(count, rows, p=random.dirichlet(np.full(count, random.choice([4, 50]))))
    centres = random.normal(0, np.exp(random.uniform(1.1, 2.8)) / width**0.5, (count, width))
    centres[:, 3:] *= random.random(width - 3) < random.choice([0.4, 1])
    spreads = random.lognormal(0, random.choice([0, 0.25]), (count, width))
    X = centres[classes] + random.normal(size=(rows, width)) * spreads[classes]
    return X * random.lognormal(0, random.choice([0, 0, 1.5]), width), classes


def customers(random: Random, rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    count = random.integers(2, 9)
    classes = random.choice(count, rows, p=random.dirichlet(np.full(count, 8)))
    table, apart = pd.DataFrame(), random.uniform(1.2, 3)
    for place in range(random.integers(2, 9)):
        telling = place < 2 or random.random() < 0.6
        values = random.normal(0, apart * telling, count)[classes] + random.normal(size=rows)
        values = np.exp(values * random.uniform(0.2, 0.6)) if random.random() < 0.4 else values
        table[f"number {place}"] = values * random.lognormal(0, 2)
    for place in range(random.integers(4)):
        odds = random.dirichlet(np.full(random.integers(2, 8), 0.4), count).cumsum(axis=1)
        chosen = (random.random((rows, 1)) > odds[classes]).sum(axis=1)
        table[f"choice {place}"] = pd.Categorical(chosen)
    return untidy(table, random), classes


def untidy(table: pd.DataFrame, random: Random) -> pd.DataFrame:
    """With categories that mean nothing, some of them rare, and missing values."""
    table = table.mask(random.random(table.shape) < random.choice([0, 0.01, 0.05]))
    for place in range(random.integers(1, 4)):
        odds = random.dirichlet(np.ones(random.choice([2, 2, 3, 5, 12, 30])))
        table[f"noise {place}"] = pd.Categorical(random.choice(len(odds), len(table), p=odds))
    return table


def binned(X: np.ndarray, random: Random) -> pd.DataFrame:
    """A real table with some of its numbers turned into categories."""
    table = pd.DataFrame(X).rename(columns=str)
    for name in table.columns[random.random(X.shape[1]) < 0.35]:
        table[name] = pd.qcut(table[name], random.integers(2, 6), duplicates="drop")
    return untidy(table, random)


def declared(X: np.ndarray) -> pd.DataFrame:
    """A real table whose columns of a few values are given as categories."""
    table = pd.DataFrame(X).add_prefix("column ")
    return table.astype(dict.fromkeys(table.columns[table.nunique() <= 10], "category"))


def survey(random: Random, rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Latent classes, with questions that tell nothing and some that follow from another."""
    count = int(2 * 5 ** (random.random() ** 1.5))
    classes = random.choice(count, rows, p=random.dirichlet(np.full(count, random.choice([2, 10]))))
    table, blur = pd.DataFrame(), random.choice([0.4, 0.8, 1.5])
    for place in range(random.integers(6, 30)):
        groups = classes if random.random() < 0.75 else 0 * classes
        if place > 2 and random.random() < 0.15:
            earlier = table.iloc[:, random.integers(place)].cat.codes.to_numpy()
            groups = np.where(random.random(rows) < 0.8, earlier, 0)
        levels = random.choice([2, 2, 2, 3, 4, 6])
        odds = random.dirichlet(np.full(levels, blur), groups.max() + 1).cumsum(axis=1)
        table[f"answer {place}"] = pd.Categorical((random.random((rows, 1)) > odds[groups]).sum(1))
    for place in range(random.choice([0, 0, 2, 5])):
        table[f"number {place}"] = random.normal(size=count)[classes] + random.normal(size=rows)
    return table, classes


def crossed(random: Random, rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Groups in a few measurements, which categories such as sex and place cut across."""
    count, width = random.integers(2, 6), random.integers(3, 8)
    classes = random.choice(count, rows, p=random.dirichlet(np.full(count, 8)))
    X = random.normal(0, random.uniform(1.5, 3), (count, width))[classes]
    table = pd.DataFrame(X + random.normal(size=X.shape)).add_prefix("number ")
    for place in range(random.integers(1, 4)):
        odds = random.dirichlet(np.full(random.integers(2, 5), random.choice([0.7, 30])), count)
        chosen = (random.random((rows, 1)) > odds.cumsum(axis=1)[classes]).sum(axis=1)
        table.iloc[:, :width] += random.normal(0, 0.5, (odds.shape[1] + 1, width))[chosen]
        table[f"choice {place}"] = pd.Categorical(chosen)
    return table, classes


def many(random: Random, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Of 8 to 30 rows each, which may fall into a few loose kinds."""
    count, width = rows // random.integers(8, 30), int(6 * 12 ** random.random())
    kinds = random.normal(0, random.choice([0, 0.7]), (random.integers(3, 12), width))
    centres = kinds[random.integers(len(kinds), size=count)] + random.normal(size=(count, width))
    classes = random.choice(count, rows, p=random.dirichlet(np.full(count, random.choice([3, 50]))))
    centres *= random.uniform(5, 10) / width**0.5
    return centres[classes] + random.normal(size=(rows, width)), classes


def wide_gaussians(random: Random, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Clear groups in a few dimensions, seen through many columns that depend on those."""
    count, width = random.integers(2, 9), random.integers(3, 12)
    rows = int(rows * random.uniform(0.5, 1))
    classes = random.choice(count, rows, p=random.dirichlet(np.full(count, random.choice([6, 80]))))
    centres = random.normal(0, random.uniform(5, 10) / width**0.5, (count, width))
    X = centres[classes] + random.normal(size=(rows, width))
    columns = int(random.integers(110, 400))
    if random.random() < 0.35:
        return cdist(X, X[:columns], random.choice(["euclidean", "cityblock"])), classes
    X = X @ random.normal(0, width**-0.5, (width, columns))
    X = np.maximum(X, 0) if random.random() < 0.4 else X
    return X + random.normal(0, random.choice([0.1, 1, 3]), X.shape), classes
