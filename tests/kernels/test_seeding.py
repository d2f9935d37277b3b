"""k-means++ against scikit-learn's, and its floors against the distances."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import kmeans_plusplus

from clustune.kernels.distances import in_unit_ball
from clustune.kernels.floors import Floors
from clustune.kernels.seeding import Seeding
from clustune.kernels.seeding_steps import Restart

SEEDS = st.integers(0, 2**31)
TABLES = [{}, {"floors": True}, {"squares": True}]


def blobs(seed, rows, features, spread=1.0):
    random = np.random.default_rng(seed)
    centres = random.normal(size=(4, features))[random.integers(4, size=rows)]
    return 10 + centres + spread * random.normal(size=(rows, features))


def restart(sample, k, seed):
    """With the random numbers of `kmeans_plusplus`."""
    random = np.random.RandomState(seed)
    first = sample[int(len(sample) * random.random_sample())]
    return Restart(sample, first, random.random_sample((k - 1, 2 + int(np.log(k)))))


def plain_centres(X, sample, first, uniform):
    centres, squares = [first], cdist(X, X[sample], "sqeuclidean")
    for shares in uniform:
        closest = squares[centres].min(axis=0)
        candidates = sample[closest.cumsum().searchsorted(shares * closest.cumsum()[-1])]
        centres.append(candidates[np.minimum(closest, squares[candidates]).sum(axis=1).argmin()])
    return centres


@pytest.mark.parametrize("tables", TABLES)
@given(SEEDS, st.sampled_from([1, 5, 40]), st.sampled_from([1, 0.01]), st.integers(1, 9))
def test_restarts_are_scikit_learns_on_their_samples(tables, seed, features, spread, k):
    X, random = blobs(seed, 301, features, spread), np.random.default_rng(seed)
    validation, *samples = random.integers(301, size=(4, random.integers(200, 400)))
    restarts = (restart(sample, k, seed) for sample in samples)
    found = Seeding(X, **tables).seed(restarts, validation)
    for sample, (centres, inertia) in zip(samples, found, strict=True):
        assert list(centres) == list(sample[kmeans_plusplus(X[sample], k, random_state=seed)[1]])
        squares = cdist(X[validation], X[centres], "sqeuclidean")
        assert inertia == pytest.approx(squares.min(axis=1).sum(), rel=1e-4)


@pytest.mark.parametrize("tables", TABLES)
def test_more_candidates_than_one_pass_takes(tables):
    X, rows = np.random.default_rng(0).normal(size=(333, 5)), np.arange(333)
    ((found, inertia),) = Seeding(X, **tables).seed(iter([restart(rows, 150, 0)]), rows)
    # Two rows that are each other's only gain tie, so compare as far as such pairs are rare.
    assert list(found[:30]) == list(kmeans_plusplus(X, 150, random_state=0)[1][:30])
    assert inertia == pytest.approx(cdist(X, X[found], "sqeuclidean").min(axis=1).sum())


@given(SEEDS, st.integers(2, 12))
def test_the_first_of_tied_candidates_wins(seed, k):
    X = np.random.default_rng(seed).integers(4, size=(90, 3)).astype(float)
    drawn = restart(np.arange(90), k, seed)
    ((found, _),) = Seeding(X, squares=True).seed(iter([drawn]), drawn.sample)
    assert list(found) == plain_centres(X, *drawn)


@pytest.mark.parametrize("tables", TABLES)
@pytest.mark.parametrize("distinct", [1, 3])
def test_more_centres_than_distinct_rows(tables, distinct):
    X, rows = np.tile(np.eye(distinct), (5, 1)), np.arange(5 * distinct)
    ((found, inertia),) = Seeding(X, **tables).seed(iter([restart(rows, 5, 0)]), rows)
    assert len(np.unique(X[found], axis=0)) == distinct
    assert inertia == pytest.approx(0)


@given(SEEDS, st.integers(1, 300), st.sampled_from([1, 7, 200]), st.sampled_from([1, 1e-4]))
def test_floors_are_less_than_a_quantum_under_the_distances(seed, rows, features, spread):
    points = in_unit_ball(blobs(seed, rows, features, spread))[0].astype(np.float32)
    floors, squares = Floors(points), cdist(points, points, "sqeuclidean")
    exact = squares / floors.quanta
    for table in (floors.table(squares), floors.table(np.empty((0, 0)))):
        assert (table <= exact).all()
        assert (table > np.minimum(exact, 255) - 1.1).all()
