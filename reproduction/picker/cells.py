"""More sets of cells than there are: thinned ones, subsets of types, and simulations."""

import numpy as np
from scipy import sparse

from clustune.core.matrix import Matrix

Random = np.random.Generator
Cells = tuple[Matrix, np.ndarray]


def thinned(X: Matrix, classes: np.ndarray, random: Random) -> Cells:
    """As if sequenced to about a third of the depth, and unevenly."""
    X = sparse.csr_array(X, copy=True)
    shares = random.lognormal(np.log(0.3), 0.5, len(classes)).clip(0.05, 1)
    X.data = random.binomial(X.data.astype(int), np.repeat(shares, np.diff(X.indptr))).astype(float)
    X.eliminate_zeros()
    return X, classes


def subset(X: Matrix, classes: np.ndarray, random: Random) -> Cells:
    types = np.unique(classes)
    kept = np.isin(classes, random.choice(types, len(types) * 2 // 3, replace=False))
    return X[kept], classes[kept]


def simulated(random: Random, rows: int) -> Cells:
    """A type branches off an earlier one in a few genes, and its cells vary in a few programs."""
    count, genes = random.integers(3, 17), int(random.integers(800, 2000))
    profiles = [random.normal(0, 1.3, genes)]
    for _ in range(count - 1):
        changed = random.random(genes) < random.uniform(0.04, 0.25)
        profiles.append(
            profiles[random.integers(len(profiles))] + changed * random.normal(size=genes)
        )
    classes = random.choice(count, rows, p=random.dirichlet(np.full(count, random.choice([1, 4]))))
    programs = random.normal(0, random.uniform(0.1, 0.5), (4, genes))
    programs *= random.random(programs.shape) < 0.15
    rates = np.exp(np.array(profiles)[classes] + random.normal(size=(rows, 4)) @ programs)
    depths = random.lognormal(random.uniform(5.8, 7.2), random.uniform(0.2, 0.6), (rows, 1))
    rates *= depths / rates.sum(axis=1, keepdims=True) * random.gamma(5, 0.2, rates.shape)
    return sparse.csr_array(random.poisson(rates).astype(float)), classes
