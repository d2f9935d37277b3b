"""The scikit-learn estimator."""

import sys
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from clustune.api.callers import InMemory
from clustune.api.progress import progress_bar
from clustune.api.targets import with_classes
from clustune.clustering.clusters import Clustering
from clustune.clustering.fitting import find_clustering
from clustune.clustering.request import Request, as_min_size, as_range
from clustune.data.columns.cells import Cells
from clustune.data.columns.recognition import may_be_text
from clustune.data.columns.table import to_table
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.errors import InputError, spoken_to, worded


class TunedClustering(ClusterMixin, BaseEstimator):
    """Make hundreds of clusterings, and keep the one most likely to match the true classes.

    Parameters
    ----------
    n_clusters : int or (int, int), optional
        The number of clusters, or the fewest and the most. By default it is found.
    min_cluster_size : int or float, optional
        No cluster has fewer rows. Below 1, it is a share of the rows.
    noise : bool
        Whether rows that lie far from their cluster get the label -1.
    encoder : str, optional
        A sentence model for free text, by its name on the hub or its folder; or "words" for none.
        By default, a small one that suits the language.
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    verbose : bool, optional
        Whether to show a progress bar. By default, in a terminal or a notebook.
    random_state : int, RandomState or None

    Attributes
    ----------
    labels_ : ndarray
        Each row's cluster, from 0 for the largest. A row with no value at all gets -1.
    n_clusters_ : int
    best_method_ : str
    best_params_ : dict
        The representation, the number of clusters, and any other setting of that method.
    has_structure_ : bool
        False where the rows look like one cloud, not groups. `labels_` is filled all the same.
    alternatives_ : DataFrame
        Other good clusterings that really differ, best first, with their `labels`. See `choose`.
    notes_ : list of str
        What was made of the columns.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from clustune import TunedClustering
    >>> wines = load_wine(as_frame=True).data
    >>> model = TunedClustering().fit(wines)
    >>> model.n_clusters_, model.has_structure_
    (3, True)
    >>> bool((model.predict(wines.tail()) == model.labels_[-5:]).all())
    True
    """

    def __init__(
        self,
        n_clusters: int | tuple[int, int] | None = None,
        *,
        min_cluster_size: float | None = None,
        noise: bool = False,
        encoder: str | None = None,
        n_jobs: int | None = -1,
        verbose: bool | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_cluster_size = min_cluster_size
        self.noise = noise
        self.encoder = encoder
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> "TunedClustering":
        """`X` is an array, a sparse matrix, a DataFrame, an AnnData or a list of texts.

        `y` may give some rows' classes, with -1, None or NaN for the others. A complete `y`,
        such as a pipeline's target, is ignored.
        """
        request = self._request()
        sheet, self._named = as_sheet(X)
        lone = [Cells(sheet.cells[name]) for name in sheet.cells if np.ndim(X) == 1]
        texts = [c.name for c in lone if len(lone) == 1 and may_be_text(c)]
        watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        shown = watched if self.verbose is None else bool(self.verbose)
        with spoken_to(InMemory()), progress_bar(shown) as progress:
            table = to_table(sheet, Options(text=texts, ids="certain"))
            table = table if y is None else with_classes(table, y)
            self._fit = find_clustering(table, request, progress)
        self.n_features_in_ = len(sheet.names)
        self.__dict__.pop("feature_names_in_", None)
        if self._named:
            self.feature_names_in_ = np.array(sheet.names, object)
        self.has_structure_ = self._fit.has_structure
        self.notes_ = worded(self._fit.notes, InMemory())
        self.alternatives_ = _alternatives(self._fit.clusterings)
        return self.choose(0)

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        """Unlike that of scikit-learn's clusterers, it uses a partial `y`."""
        return self.fit(X, y).labels_

    def predict(self, X: Any) -> np.ndarray:
        """The clusters of new rows. Named columns may come in any order, and with others."""
        check_is_fitted(self)
        sheet, named = as_sheet(X)
        if not (named and self._named) or self.n_features_in_ == len(sheet.names) == 1:
            sheet = self._fit.model.by_position(sheet)
        with spoken_to(InMemory()):
            return self._fit.model.predict(sheet, self._chosen, effective_n_jobs(self.n_jobs))

    def choose(self, alternative: int) -> "TunedClustering":
        """Take that row of `alternatives_`, without a new search; 0 is the pick again."""
        check_is_fitted(self)
        self._fit.model.check_alternative(alternative)
        self._chosen = int(alternative)
        chosen = self._fit.clusterings[self._chosen]
        self.labels_, self.n_clusters_ = chosen.labels, len(chosen.clusters)
        self.best_method_, self.best_params_ = chosen.method, chosen.params
        return self

    def rows_to_label(self, count: int = 20) -> np.ndarray:
        """Positions of the rows whose classes would help most, best first; none is labelled yet.

        Give their classes to `fit`, with the same `X` and seed.
        """
        check_is_fitted(self)
        if not isinstance(count, Integral) or count < 0:
            raise InputError(f"ask for a whole number of rows, not {count!r}")
        return self._fit.rows_to_label(count)

    def describe(self) -> pd.DataFrame:
        """For each cluster: its size, its stability, what sets it apart, and typical rows.

        Stability is NaN where `has_structure_` is false.
        """
        check_is_fitted(self)
        clusters = self._fit.clusterings[self._chosen].clusters
        columns: dict[str, list[Any]] = {
            "size": [cluster.size for cluster in clusters],
            "share": [cluster.size / len(self.labels_) for cluster in clusters],
            "stability": [cluster.stability for cluster in clusters],
            "traits": [cluster.brief for cluster in clusters],
            "typical_rows": [cluster.typical for cluster in clusters],
        }
        if any(classes := [cluster.known_class for cluster in clusters]):
            columns["known_class"] = classes
        return pd.DataFrame(columns).rename_axis("cluster")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def _request(self) -> Request:
        if not isinstance(self.noise, bool | np.bool_):
            raise InputError(f"noise must be True or False, not {self.noise!r}")
        if not isinstance(self.encoder, str | None):
            raise InputError("encoder must be the name or the folder of a model")
        if not isinstance(self.n_jobs, Integral | None) or self.n_jobs == 0:
            raise InputError(f"n_jobs must be a number of threads or -1, not {self.n_jobs!r}")
        try:
            random = check_random_state(self.random_state)
        except ValueError as error:
            raise InputError(f"random_state: {error}") from None
        given = isinstance(self.random_state, Integral)
        seed = int(self.random_state if given else random.randint(2**31))
        threads = effective_n_jobs(self.n_jobs)
        wanted, min_size = as_range(self.n_clusters), as_min_size(self.min_cluster_size)
        return Request(wanted, bool(self.noise), self.encoder, seed, threads, min_size)


def _alternatives(clusterings: list[Clustering]) -> pd.DataFrame:
    pick, *others = clusterings
    columns = ["n_clusters", "relation", "ari_with_pick", "support", "method", "params", "labels"]
    rows = [
        (len(o.clusters), o.relation_to(pick), o.likeness, o.support, o.method, o.params, o.labels)
        for o in others
    ]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(clusterings), name="alternative"), columns)
