"""Mini-batch k-means."""

from clustune.algorithms.algorithm import CLUSTERS, POINTS, TABLE_ROWS, Algorithm


def tables(rows: int, features: int) -> tuple[bool, bool]:
    """Whether the engine keeps the distances of all pairs of rows: in a byte, and in float64.

    The bytes make seeding about eight times faster. They are kept while they fit in 5 GB.
    """
    return rows <= 70_000, rows <= (TABLE_ROWS if features > 32 else 2000)


class MiniBatchKMeans(Algorithm):
    name = "mbkm"
    space = {
        "batch_size": {"int": [1, 1024], "log": True},
        "max_iter": {"int": [1, 1000]},
        "tol": {"float": [0.0, 1.0]},
        "n_init": {"int": [1, 100]},
        "init_size": {"int": ["k", "n"]},
        "reassignment_ratio": {"float": [0.0, 1.0]},
        "max_no_improvement": POINTS,
        "n_clusters": CLUSTERS,
    }
    estimator = "sklearn.cluster:MiniBatchKMeans"
    packages = ("scikit-learn",)
    revision, released_as = 1, "ee90a3a3a470bfdd"
    color = "#0072B2"
    takes_seed = has_engine = True

    def search_floats(self, rows: int, features: int, engine: str) -> float:
        rough, exact = tables(rows, features)
        return rows * (4 * features + 400) + rows**2 * (rough / 8 + exact)

    def trial_seconds(self, rows: int, features: int, engine: str) -> float:
        if engine == "fast":
            return rows * (features + 30) / 7e5
        return super().trial_seconds(rows, features, engine)
