"""A method is an algorithm, a search space and fixed values. Here are the paper's eight."""

from dataclasses import dataclass, field
from typing import Any

from clustune.digests import PACKAGE, source_digest, version
from clustune.errors import InputError
from clustune.plugins import plugin_identity
from clustune.space import Params, Sizes, Space, parse_space

# Each built-in algorithm, with the distributions whose behaviour it has to match.
LIBRARIES = {
    "mbkm": ("scikit-learn",),
    "hac": ("scipy",),
    "birch": ("scikit-learn", "scipy"),
    "dbscan": ("scikit-learn",),
    "hdbscan": ("hdbscan", "scikit-learn"),
}
# Those whose fast engine builds an index ahead of the trials.
INDEXED = ("hac", "dbscan", "hdbscan")


@dataclass(frozen=True)
class Method:
    name: str
    algorithm: str
    space: dict[str, Any] = field(default_factory=dict)
    fixed: Params = field(default_factory=dict)

    @property
    def needs_classes(self) -> bool:
        """Whether it cannot run without k. A lower bound of k falls back to 2."""
        ranges = [spec.get("int") or spec.get("float") for spec in self.space.values()]
        uses = [*self.fixed.values(), *(bounds[1] for bounds in ranges if bounds)]
        return any(isinstance(use, str) and use == "k" for use in uses)

    def resolve(self, sizes: Sizes) -> tuple[Space, Params]:
        """The space and the fixed values on a dataset of these sizes."""
        try:
            fixed = {name: sizes.resolve(value) for name, value in self.fixed.items()}
            return parse_space(self.space, sizes), fixed
        except InputError as error:
            raise InputError(f"method {self.name!r}: {error}") from None


def spaces_on(methods: list[dict[str, Any]], facts: dict[str, Any]) -> dict[str, Space]:
    """The space of each method in a job's spec, on the dataset that `facts` describes."""
    sizes = Sizes(facts["rows"], facts["classes"])
    return {spec["name"]: Method(**spec).resolve(sizes)[0] for spec in methods}


def algorithm_identity(algorithm: str) -> dict[str, Any]:
    """All that decides what an algorithm returns, besides its data and parameters."""
    if algorithm not in LIBRARIES:
        return plugin_identity(algorithm)
    return {
        "name": algorithm,
        "source": source_digest(PACKAGE / "algorithms" / f"{algorithm}.py"),
        "versions": {name: version(name) for name in LIBRARIES[algorithm]},
    }


_CLUSTERS = {"n_clusters": {"int": [2, "sqrt_n"]}}
_RADIUS = {"float": [0.001, 0.999]}
_POINTS = {"int": [2, 100]}
LINKAGES = ["single", "complete", "average", "centroid", "median", "ward", "weighted"]

_TABLE_1: dict[str, dict[str, Any]] = {
    "mbkm": {
        "batch_size": {"int": [1, 1024], "log": True},
        "max_iter": {"int": [1, 1000]},
        "tol": {"float": [0.0, 1.0]},
        "n_init": {"int": [1, 100]},
        "init_size": {"int": ["k", "n"]},
        "reassignment_ratio": {"float": [0.0, 1.0]},
        "max_no_improvement": _POINTS,
        **_CLUSTERS,
    },
    "hac": {"linkage": {"choice": LINKAGES}, **_CLUSTERS},
    "birch": {"threshold": _RADIUS, "branching_factor": {"int": [5, 100]}, **_CLUSTERS},
    "dbscan": {"eps": _RADIUS, "min_samples": _POINTS},
    "hdbscan": {
        "cluster_selection_epsilon": _RADIUS,
        "min_samples": _POINTS,
        "min_cluster_size": _POINTS,
    },
}

# Each gold-k variant, and the method that tunes the number of clusters in its place.
GOLD = {f"{name}-gold": name for name, space in _TABLE_1.items() if "n_clusters" in space}

BUILT_IN = {name: Method(name, name, space) for name, space in _TABLE_1.items()} | {
    gold: Method(
        gold,
        tuned,
        {name: spec for name, spec in _TABLE_1[tuned].items() if name != "n_clusters"},
        {"n_clusters": "k"},
    )
    for gold, tuned in GOLD.items()
}
