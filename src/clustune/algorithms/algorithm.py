"""All that the rest of the program knows of an algorithm, built-in or a user's."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from clustune.core.costs import imported
from clustune.core.digests import revision_tag, version
from clustune.core.plugins import load

if TYPE_CHECKING:
    from clustune.algorithms.engine import Engine

Array = Any  # numpy's, which a declaration must not import

# Ranges that recur in the paper's Table 1.
CLUSTERS = {"int": [2, "sqrt_n"]}
RADIUS = {"float": [0.001, 0.999]}
POINTS = {"int": [2, 100]}

TABLE_ROWS = 12_000  # Up to here, an engine may keep the distances of all pairs of rows.


class Algorithm:
    name: str
    space: Mapping[str, Any]  # the default
    count = "n_clusters"  # If the space has it, a gold twin fixes it at the number of classes.
    estimator: str  # the library's class as module:name, whose parameters the algorithm takes
    packages: tuple[str, ...]  # those whose versions decide its answers
    revision = 1  # Raise it when its answers change: stored trials are keyed by it.
    released_as: str | None = None
    mended: tuple[str, ...] = ()  # errors of ours that stored trials may hold, to try again
    takes_seed = takes_sparse = False
    has_defaults = True  # It runs with no parameters.
    distance = "euclidean"
    color: str | None = None
    label: str | None = None  # in figures, if not its name in capitals

    has_engine = False  # a class Fast, in fast/<name>.py
    indexed = False  # The engine builds what trials share in a job of its own.
    exact = False  # The engine's answers are the library's, ties included.
    no_shortcuts: Mapping[str, Any] = {}  # what keeps the library from approximating

    def library(self, X: Array, /, **params: Any) -> Array:
        """The plain call, which shares nothing."""
        return load(self.estimator)(**params).fit_predict(X)

    def prepare(
        self, X: Array, engine: str, shared: Any = None, index: Any = None, threads: int = 1
    ) -> "Engine":
        """`shared` and `index` hold work on this matrix that is already done."""
        from clustune.algorithms.engine import Engine
        from clustune.storage.shared import Shared

        fast = engine == "fast" and self.has_engine
        kind = imported(f"{__package__}.fast.{self.name}").Fast if fast else Engine
        return kind(self, X, shared or Shared(), index or {}, threads)

    def identity(self) -> dict[str, Any]:
        """All that decides what it returns, besides its data and parameters."""
        return {
            "name": self.name,
            "source": revision_tag(self.revision, self.released_as),
            "versions": {name: version(name) for name in self.packages},
        }

    def search_floats(self, rows: int, features: int, engine: str) -> float:
        """The most memory that trials take besides the data, in numbers of 8 bytes."""
        return 8 * rows * features + min(rows, 10_000) ** 2

    def index_floats(self, rows: int, features: int, threads: int) -> float:
        return rows * (5 * features + 700 + 256 * threads)

    def held_floats(self, rows: int, features: int) -> float:
        """What an engine keeps between trials."""
        return rows * features + self.search_floats(rows, features, "fast") * self.has_engine

    def trial_seconds(self, rows: int, features: int, engine: str) -> float:
        """A guess: for a fast engine, twice and more the times in benchmarks/tables/scale.csv."""
        if engine == "fast" and self.indexed:
            return rows / 5e4
        return rows * rows * (features + 30) / 1e10
