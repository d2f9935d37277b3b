"""The built-in algorithms and their methods. Importing these loads no numerical library."""

from pathlib import Path
from typing import Any

from clustune.algorithms import birch, dbscan, gmm, hac, hdbscan, kmeans, leiden, mbkm, spectral
from clustune.algorithms.algorithm import Algorithm
from clustune.algorithms.outside.declared import Command, Function
from clustune.algorithms.plugin import Plugin
from clustune.core.digests import digest, file_digest
from clustune.core.method import Method

ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm
    for algorithm in (
        mbkm.MiniBatchKMeans(),
        hac.Hac(),
        birch.Birch(),
        dbscan.Dbscan(),
        hdbscan.Hdbscan(),
        kmeans.KMeans(),
        gmm.Gmm(),
        spectral.Spectral(),
        leiden.Leiden(),
    )
}
PAPER = ("mbkm", "hac", "birch", "dbscan", "hdbscan")
DEFAULT_METHODS = (*PAPER, "mbkm-gold", "hac-gold", "birch-gold")

# Each gold-k variant, and the method that tunes the number of clusters in its place.
GOLD = {f"{name}-gold": name for name, a in ALGORITHMS.items() if a.count in a.space}


def _gold(name: str, tuned: Algorithm) -> Method:
    space = {key: spec for key, spec in tuned.space.items() if key != tuned.count}
    return Method(name, tuned.name, space, {tuned.count: "k"})


BUILT_IN = {
    **{name: Method(name, name, dict(algorithm.space)) for name, algorithm in ALGORITHMS.items()},
    **{name: _gold(name, ALGORITHMS[tuned]) for name, tuned in GOLD.items()},
    "umap-hdbscan": Method("umap-hdbscan", "hdbscan", hdbscan.AFTER_UMAP, steps=["umap"]),
}


def algorithm_named(reference: str) -> Algorithm:
    return ALGORITHMS.get(reference) or Plugin(reference)


def algorithm_of(method: Method) -> Algorithm:
    if method.outside:
        return (Command if method.outside.command else Function)(method.algorithm, method.outside)
    return algorithm_named(method.algorithm)


def code_identity(method: Method) -> dict[str, Any]:
    """That of its algorithm, with the files that it watches."""
    found = algorithm_of(method).identity()
    watched = [file_digest(Path(file)) for file in method.watch]
    return found | {"source": digest(found["source"], watched)} if watched else found


def is_built_in(method: Method) -> bool:
    """A study may have given a newer built-in's name to an algorithm of its own."""
    base = BUILT_IN.get(method.name)
    return method.name in DEFAULT_METHODS or bool(base and base.algorithm == method.algorithm)
