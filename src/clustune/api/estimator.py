"""The scikit-learn estimator."""

import sys
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from clustune.api.callers import InMemory
from clustune.api.described import aligned, described_columns, with_roles
from clustune.api.progress import progress_bar
from clustune.api.targets import with_classes
from clustune.clustering import assigning, revising
from clustune.clustering.fitting import Fit, find_clustering
from clustune.clustering.given import with_read_values
from clustune.clustering.keeping import load_folder
from clustune.clustering.model import are_positions
from clustune.clustering.request import Request, as_min_size, as_range
from clustune.clustering.result import Result
from clustune.clustering.rows import profile
from clustune.clustering.storing import load_model, save_model
from clustune.data.columns.cells import Cells
from clustune.data.columns.recognition import may_be_text
from clustune.data.columns.roles import read_weights
from clustune.data.columns.table import Table
from clustune.data.formats.objects import as_sheet, is_anndata
from clustune.data.logs.reading import read_rows
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.errors import InputError, spoken_to
from clustune.storage.places import ROWS


class _Unavailable(InputError, AttributeError):
    """So that `hasattr` answers, and does not fail."""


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
    missing_codes : list or dict, optional
        Values that mean "no answer": `[98]` in all columns, or `{"Q*": [-1]}` in those that match.
        An empty list there says that those columns have no codes.
    per : str, optional
        `X` is a log, and this column names its items. Those are clustered, and `labels_`,
        `predict` and `assign` then have a row for each, in the order of their names.
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    verbose : bool, optional
        Whether to show a progress bar. By default, in a terminal or a notebook.
    random_state : int, RandomState or None

    Attributes
    ----------
    labels_ : ndarray
        Each row's cluster, from 0 for the largest. A row with no value at all gets -1.
    confidence_ : ndarray
        How surely each row belongs to its cluster, from 0 to 1.
    names_ : list of str
        A short name for each cluster, by its number.
    levels_ : DataFrame
        Up to six nested clusterings, from coarse to fine. `labels_` is one. See `choose`.
    n_clusters_ : int
    best_method_ : str
    best_params_ : dict
        The representation, the number of clusters, and any other setting of that method.
    has_structure_ : bool
        False where the rows look like one cloud, not groups. `labels_` is filled all the same.
    alternatives_ : DataFrame
        Other good clusterings that really differ, best first, with their `labels`. See `choose`.
    items_ : DataFrame
        With `per`, the table of items that was clustered.
    outcome_explained_ : float
        With an `outcome`, the share of its variance that the segments explain on unseen rows. It
        is 0 where the columns say nothing of it.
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
        missing_codes: Any = None,
        per: str | None = None,
        n_jobs: int | None = -1,
        verbose: bool | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_cluster_size = min_cluster_size
        self.noise = noise
        self.encoder = encoder
        self.missing_codes = missing_codes
        self.per = per
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        known: Any = None,
        outcome: Any = None,
        sample_weight: Any = None,
    ) -> "TunedClustering":
        """`X` is an array, a sparse matrix, a DataFrame, an AnnData or a list of texts.

        `known` gives rows' classes to guide the pick, with -1, None or NaN where there is none.
        `y` does so only if most rows have none, so that a pipeline's target is ignored.
        `outcome` asks for segments that differ in it, and `sample_weight` says how much each row
        counts. Each is a value for every row, or the name of a column of `X`.
        """
        request = self._request()
        sheet, named = as_sheet(X)
        lone = [Cells(sheet.cells[name]) for name in sheet.cells if np.ndim(X) == 1]
        texts = [c.name for c in lone if len(lone) == 1 and may_be_text(c)]
        watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        shown = watched if self.verbose is None else bool(self.verbose)
        with spoken_to(InMemory()), progress_bar(shown) as progress:
            options = Options(text=texts, ids="certain", missing_codes=self.missing_codes)
            options = replace(options, per=self.per)
            read = read_rows(*with_roles(sheet, options, X, outcome, sample_weight))
            index = _item_names(read.sheet) if read.summary else _index_of(X, len(read.table))
            # An array has no index, so a Series beside it goes by position.
            known = aligned(known, index) if isinstance(X, pd.DataFrame | pd.Series) else known
            table = with_classes(read.table, None if read.summary else y, known)
            written = with_read_values(read.sheet, table)
            self._fit: Fit | None = find_clustering(table, written, request, InMemory(), progress)
        self._named, self._index, result = named, index, self._fit.result
        self.__dict__.pop("items_", None)
        if read.summary:
            self.items_ = read.sheet.cells.iloc[:, 1:].set_axis(index)
        return self._adopt(replace(result, model=replace(result.model, summary=read.summary)))

    def fit_predict(self, X: Any, y: Any = None, **given: Any) -> np.ndarray:
        """Unlike that of scikit-learn's clusterers, it uses a `y` that most rows lack."""
        return self.fit(X, y, **given).labels_

    @property
    def confidence_(self) -> np.ndarray:
        result = self._with_rows("confidence_")
        return result.confidence(result.current)

    @property
    def names_(self) -> list[str]:
        check_is_fitted(self)
        names = self._result.names(self._result.current)
        return [names.get(number, "") for number in range(max(names) + 1)]

    @property
    def levels_(self) -> pd.DataFrame:
        result = self._with_rows("levels_")
        levels = np.column_stack([result.labels(level) for level in result.levels])
        return pd.DataFrame(levels, self._index).rename_axis(columns="level")

    @property
    def alternatives_(self) -> pd.DataFrame:
        return self._with_rows("alternatives_").alternatives()

    def describe(self) -> pd.DataFrame:
        """For each cluster: its name, size, stability, traits, rule and typical rows.

        `table.query(rule)` selects about its rows, with that precision and recall. Stability is
        NaN where `has_structure_` is false. An `outcome` adds its mean or share, with a 95%
        interval, on rows that did not shape the segments.
        """
        check_is_fitted(self)
        return self._result.describe()

    def profile(self, other: Any = None) -> pd.DataFrame:
        """Every cluster on every column: means of numbers, and shares of categories.

        `other` has more columns for the same rows, such as an outcome that was not clustered on.
        """
        check_is_fitted(self)
        rows = self._result.require_rows("a profile")
        clusters = self.labels_, self._result.current.numbers, rows.table.weights
        own = profile(rows.columns, *clusters)
        if other is None:
            return own
        with spoken_to(InMemory()):
            others = profile(described_columns(other, self._index), *clusters)
        repeated = [name for name in others if name in own and others[name].equals(own[name])]
        return own.join(others.drop(columns=repeated), rsuffix=" (other)")

    def predict(self, X: Any) -> np.ndarray:
        """The clusters of new rows. Named columns may come in any order, and with others."""
        (table, _), model = self._new_rows(X), self._result.model
        with spoken_to(InMemory()):
            labels = assigning.predict(model, table, effective_n_jobs(self.n_jobs))
        for said in assigning.reading_warnings(model, table):
            warnings.warn(said, stacklevel=2)
        return labels

    def assign(self, X: Any, sample_weight: Any = None) -> pd.DataFrame:
        """For each new row: its cluster, that one's name, its confidence, and whether it is novel.

        A novel row is like nothing that was fitted. `attrs["shifts"]` says how the clusters'
        shares and the columns have changed. Weighted shares take a `sample_weight` here too.
        """
        (table, index), result = self._new_rows(X, sample_weight), self._result
        with spoken_to(InMemory()):
            names, threads = result.names(result.current), effective_n_jobs(self.n_jobs)
            found = assigning.assign(result.model, names, table, threads)
        for said in found.warnings:
            warnings.warn(said, stacklevel=2)
        placed = found.table.set_axis(index)
        placed.attrs["shifts"] = found.shifts
        return placed

    def choose(
        self, alternative: int | None = None, *, level: int | None = None
    ) -> "TunedClustering":
        """Take that row of `alternatives_` (0 is the pick again), or that column of `levels_`."""
        check_is_fitted(self)
        result = self._result
        if alternative is not None or level is None:
            result = revising.with_alternative(result, alternative)
        return self._adopt(result if level is None else revising.with_level(result, level))

    def merge(self, clusters: Iterable[int]) -> "TunedClustering":
        """They become one, with the lowest of their numbers. Later numbers close up."""
        check_is_fitted(self)
        return self._adopt(revising.revised(self._result, merges=[clusters]))

    def split(self, cluster: int) -> "TunedClustering":
        """In two. The larger side keeps the number, and the other comes last."""
        check_is_fitted(self)
        return self._adopt(revising.revised(self._result, splits=[cluster]))

    def rename(self, names: Mapping[int, str]) -> "TunedClustering":
        """`names` has new names by the clusters' numbers."""
        check_is_fitted(self)
        if not hasattr(names, "keys"):
            raise InputError(f"{names!r} names no cluster", 'give a dict, such as {1: "Students"}')
        return self._adopt(revising.revised(self._result, names=dict(names)))

    def rows_to_label(self, count: int = 20) -> np.ndarray:
        """Positions of the rows whose classes would help most, best first; none is labelled yet.

        Give their classes to `fit` as `known`, with the same `X` and seed.
        """
        check_is_fitted(self)
        if not isinstance(count, Integral) or count < 0:
            raise InputError(f"ask for a whole number of rows, not {count!r}")
        if self._fit is None:
            raise InputError("a loaded model cannot choose rows", "see to_label.csv", "fit again")
        return self._fit.rows_to_label(count)

    def save(self, path: str | Path) -> None:
        """For `clustune.load` and `clustune assign`. Unlike a pickle, it holds no table."""
        check_is_fitted(self)
        save_model(self._result.for_keeping(), Path(path))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def _adopt(self, result: Result) -> "TunedClustering":
        self._result, model = result, result.model
        self.n_features_in_, self.n_clusters_ = len(model.inputs), len(result.current.numbers)
        self.__dict__.pop("feature_names_in_", None)
        if self._named:
            self.feature_names_in_ = np.array(model.inputs, object)
        self.best_method_ = model.clustering.method
        self.best_params_ = model.clustering.params | {"n_clusters": self.n_clusters_}
        if model.search:
            self.has_structure_, self.notes_ = model.search.has_structure, model.search.notes
        self.__dict__.pop("outcome_explained_", None)
        if outcome := model.outcome:
            self.outcome_explained_ = outcome.explained(result.current) * outcome.found
        if result.rows:
            self.labels_ = result.labels(result.current)
        return self

    def _with_rows(self, attribute: str) -> Result:
        check_is_fitted(self)
        try:
            self._result.require_rows(attribute)
        except InputError as error:
            raise _Unavailable(str(error)) from None
        return self._result

    def _new_rows(self, X: Any, weights: Any = None) -> tuple[Table, pd.Index]:
        check_is_fitted(self)
        (sheet, named), model = as_sheet(X), self._result.model
        with spoken_to(InMemory()):
            if model.summary:
                sheet, doubts = model.summary.apply(sheet, Options())
                for said in doubts:
                    warnings.warn(said, stacklevel=3)
            elif not (named and self._named) or self.n_features_in_ == len(sheet.names) == 1:
                sheet = model.by_position(sheet)
            table = model.coding.read(sheet, Options())
            if weights is not None:
                weighed = with_roles(sheet, Options(), X, None, weights)
                table = replace(table, weights=read_weights(*weighed))
        return table, _item_names(sheet) if model.summary else _index_of(X, len(table))

    def _request(self) -> Request:
        if not isinstance(self.noise, bool | np.bool_):
            raise InputError(f"noise must be True or False, not {self.noise!r}")
        if not isinstance(self.encoder, str | None):
            raise InputError("encoder must be the name or the folder of a model")
        if not isinstance(self.per, str | None):
            raise InputError("per must be the name of a column")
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


def load(path: str | Path) -> TunedClustering:
    """Open a model that `save` wrote, or a folder that `clustune cluster` wrote.

    Only the folder has the rows, and so `labels_`, `confidence_`, `levels_` and `profile`.

    Examples
    --------
    >>> import tempfile
    >>> from sklearn.datasets import load_iris
    >>> import clustune
    >>> flowers = load_iris().data
    >>> model = clustune.TunedClustering(3).fit(flowers).rename({0: "common"})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     model.save(f"{folder}/flowers.npz")
    ...     clustune.load(f"{folder}/flowers.npz").names_[0]
    'common'
    """
    path = Path(path)
    with spoken_to(InMemory()):
        has_rows = (path / ROWS).is_file()
        result = (
            load_folder(path, effective_n_jobs(-1))[0]
            if has_rows
            else Result(load_model(path), None)
        )
    request = result.model.request
    model = TunedClustering(
        request.wanted,
        min_cluster_size=request.min_size or None,
        noise=request.noise,
        encoder=request.encoder,
        missing_codes=result.model.coding.missing_codes or None,
        per=result.model.summary.per if result.model.summary else None,
        random_state=request.seed,
    )
    model._fit, model._named = None, not are_positions(result.model.inputs)
    model._index = pd.RangeIndex(len(result.rows.table) if result.rows else 0)
    return model._adopt(result)


def _item_names(items: Sheet) -> pd.Index:
    return pd.Index(items.cells.iloc[:, 0])


def _index_of(X: Any, rows: int) -> pd.Index:
    index = X.obs_names if is_anndata(X) else getattr(X, "index", None)
    return index if isinstance(index, pd.Index) else pd.RangeIndex(rows)
