"""BIRCH."""

from clustune.algorithms.algorithm import CLUSTERS, RADIUS, TABLE_ROWS, Algorithm

MATRIX_ROWS = 15_000  # Up to so many subclusters, the engine may keep their distances.
NARROW_FEATURES = 128  # With more, it works from a table of the rows' distances, if that fits.


class Birch(Algorithm):
    name = "birch"
    space = {"threshold": RADIUS, "branching_factor": {"int": [5, 100]}, "n_clusters": CLUSTERS}
    estimator = "sklearn.cluster:Birch"
    packages = ("scikit-learn", "scipy")
    revision, released_as = 1, "ea9c35125960af5c"
    color = "#009E73"
    has_engine = True

    def search_floats(self, rows: int, features: int, engine: str) -> float:
        if engine == "library":
            return 3 * rows * features + rows**2
        table = rows**2 * (rows <= TABLE_ROWS and features > NARROW_FEATURES)
        return 10 * rows * features + min(rows, MATRIX_ROWS) ** 2 / 2 + table

    def trial_seconds(self, rows: int, features: int, engine: str) -> float:
        if engine == "fast":
            return rows * rows * (features + 30) / 3e10
        return super().trial_seconds(rows, features, engine)
