"""Each fast engine against its library."""

import os
import subprocess
import sys
from functools import partial
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.datasets import load_breast_cancer, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from clustune import prepare, read_dataset
from clustune.algorithms import ALGORITHMS, BUILT_IN, neighbours
from clustune.algorithms.fast import birch, hac, hdbscan, mbkm
from clustune.algorithms.hac import LINKAGES, cut_tree
from clustune.core.dataset import Dataset
from clustune.core.method import Method
from clustune.core.partition import noise_as_singletons
from clustune.core.space import parse_space
from clustune.experiment.agreement import check_agreement
from clustune.kernels import nearest
from clustune.report.summary import agreement_lines
from clustune.scoring.external import similarity
from clustune.search.draws import draws
from clustune.steps.preprocess import preprocess
from clustune.storage.shared import Shared
from clustune.storage.tables import table

pytestmark = pytest.mark.filterwarnings("ignore")


@st.composite
def matrices(draw, kinds=("smooth", "duplicates", "lattice"), most=260):
    """Rows of any length, from tiny to more than the graph's neighbours."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    n, features = draw(st.sampled_from([3, 4, 9, 40, 130, most])), draw(st.integers(2, 9))
    kind = draw(st.sampled_from(kinds))
    if kind == "lattice":  # full of ties, with some rows all zero
        return rng.integers(-1, 2, (n, features)).astype(float)
    X = rng.normal(size=(n, features)) + 4 * rng.normal(size=(3, features))[rng.integers(0, 3, n)]
    return X[rng.integers(0, n, n)] if kind == "duplicates" else X


def both(algorithm, X, **params):
    return [prepare(algorithm, X, engine).cluster(**params) for engine in ("fast", "library")]


@given(matrices(), st.sampled_from([0.003, 0.03, 0.11, 0.5, 1.0, 1.3]), st.integers(1, 120))
def test_dbscan_is_identical(X, eps, min_samples):
    for points in (min_samples, min_samples % 7 + 1):
        assert np.array_equal(*both("dbscan", X, eps=eps, min_samples=points))


@pytest.mark.parametrize("library_rows", [0, hac.LIBRARY_ROWS])
@given(matrices(), st.integers(1, 50))
def test_hac_is_identical(library_rows, X, k):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hac, "LIBRARY_ROWS", library_rows)
        (engine := prepare("hac", X)).build_index()
    for linkage in LINKAGES:
        expected = hierarchy.linkage(X, linkage)
        assert np.array_equal(engine.build_index()[linkage][0]["tree"], expected)
        assert (
            similarity(engine.cluster(linkage=linkage, n_clusters=k), cut_tree(X, linkage, k)) == 1
        )


def test_hdbscan_scores_as_the_package_does():
    X, y = load_breast_cancer(return_X_y=True)
    X, gaps = (X - X.mean(axis=0)) / X.std(axis=0), []
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    for params in islice(draws(parse_space(BUILT_IN["hdbscan"].space), 1), 150):
        pair = both("hdbscan", X, **params)
        gaps.append(
            np.ptp([adjusted_rand_score(y, noise_as_singletons(labels)) for labels in pair])
        )
    assert np.mean(gaps) <= 0.003


@given(
    matrices(("smooth", "duplicates")),
    st.sampled_from([1e-4, 0.6, 2, 99]),
    st.integers(2, 60),
    st.integers(2, 20),
)
def test_birch_is_identical(X, threshold, branching, k):
    assert (
        similarity(*both("birch", X, threshold=threshold, branching_factor=branching, n_clusters=k))
        == 1
    )


@pytest.mark.parametrize("features, lattice", [(5, False), (140, False), (9, True)])
def test_birch_on_many_subclusters(features, lattice):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1400, features))
    X = np.vstack([X, X[:300] + 1e-4 * rng.normal(size=(300, features))])
    assert (
        similarity(*both("birch", X.round() if lattice else X, threshold=0.01, n_clusters=9)) == 1
    )


@given(
    matrices(most=500),
    st.sampled_from([1e-4, 0.6, 1.2, 2, 4, 99]),
    st.integers(2, 60),
    st.integers(2, 20),
)
def test_birch_from_a_table_is_birch_from_features(X, threshold, branching, k):
    params = {"threshold": threshold, "branching_factor": branching, "n_clusters": k}
    expected = prepare("birch", X).cluster(**params)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(birch, "NARROW_FEATURES", 0)
        assert similarity(prepare("birch", X).cluster(**params), expected) == 1


@given(
    matrices(most=500),
    st.sampled_from([0, 1e3, 1e9]),
    st.sampled_from([1e-4, 0.6, 1.2, 2, 99]),
    st.integers(2, 20),
)
def test_screening_few_subclusters_changes_no_label_of_birch(X, offset, threshold, k):
    params = {"threshold": threshold, "branching_factor": 9, "n_clusters": k}
    expected = prepare("birch", X + offset).cluster(**params)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(birch, "_FEW_ROWS", 0)
        patch.setattr(birch, "_FEW_SUBCLUSTERS", 1)
        assert similarity(prepare("birch", X + offset).cluster(**params), expected) == 1


@pytest.mark.parametrize("n", [3, 1024, 1025, 20_000])
def test_mbkm_draws_samples_as_numpy_does(n):
    ours, numpys = np.random.RandomState(0), np.random.RandomState(0)
    for size in (1, 700, 9000):
        assert np.array_equal(mbkm._rows_below(ours, n, size), numpys.randint(0, n, size))


@pytest.mark.parametrize("spread", [1, 0.05])
def test_mbkm_follows_the_random_stream_however_tight_the_clusters(monkeypatch, spread):
    monkeypatch.setattr(mbkm, "tables", lambda *shape: (True, False))
    X = make_blobs(500, 6, centers=5, cluster_std=spread, random_state=0)[0]
    for seed in range(10):
        assert similarity(*both("mbkm", X, n_clusters=9, n_init=5, random_state=seed)) == 1


def test_an_older_processor_gives_the_same_answers():
    """Its sums are reordered in another way, as it has shorter vectors and no fused products."""
    older = {"NUMBA_CPU_NAME": "generic"}
    code = """
import numpy as np, clustune
random = np.random.default_rng(0)
for X in (random.normal(size=(2100, 6)), random.normal(size=(300, 150))):
    for name in ("hac", "birch", "mbkm", "hdbscan"):
        seed = {"random_state": 0, "n_init": 3} if name == "mbkm" else {}
        print(clustune.prepare(name, X).cluster(**seed).tolist())
"""
    run = partial(subprocess.check_output, [sys.executable, "-c", code], text=True)
    assert run(env=os.environ | older) == run()


@pytest.mark.parametrize(
    "features, floors, squares",
    [(4, True, True), (40, True, True), (4, True, False), (4, False, False), (150, False, False)],
)
def test_mbkm_follows_the_same_random_stream(monkeypatch, features, floors, squares):
    monkeypatch.setattr(mbkm, "tables", lambda *shape: (floors, squares))
    X, rng, same = (
        make_blobs(400, features, cluster_std=4, random_state=0)[0],
        np.random.default_rng(0),
        [],
    )
    for seed in range(30):
        params = {
            "n_clusters": rng.integers(1, 12),
            "batch_size": rng.choice([1, 7, 100, 999]),
            "max_iter": rng.integers(1, 9),
            "n_init": rng.choice([1, 3, 40]),
            "init_size": rng.choice([150, 300, 500]),
            "tol": rng.choice([0, 0.01, 1]),
            "reassignment_ratio": rng.choice([0, 0.3, 1]),
            "max_no_improvement": rng.integers(0, 20),
        }
        same.append(similarity(*both("mbkm", X, **params, random_state=seed)) == 1)
    assert all(same)


@given(matrices(), st.integers(1, 9))
def test_ties_and_k_near_n_give_a_valid_partition(X, k):
    k = min(k, len(X))
    for algorithm, params in {"mbkm": {"random_state": 0}, "birch": {"threshold": 0.001}}.items():
        labels = prepare(algorithm, X).cluster(n_clusters=k, **params)
        assert set(labels) <= set(range(k))
        assert (
            similarity(
                labels,
                labels[np.unique(X, axis=0, return_index=True)[1]][
                    np.unique(X, axis=0, return_inverse=True)[1]
                ],
            )
            == 1
        )


def test_what_an_engine_does_not_cover_goes_to_the_library():
    X = make_blobs(150, random_state=0)[0]
    assert np.array_equal(*both("dbscan", X, eps=np.float32(0.7), metric="manhattan"))
    assert np.array_equal(*both("hdbscan", X, cluster_selection_method="leaf"))
    assert np.array_equal(*both("birch", X, n_clusters=None))
    with pytest.raises(ValueError, match="'eps' parameter"):
        prepare("dbscan", X).cluster(eps=-1)


@pytest.mark.parametrize("algorithm", ["hac", "birch", "mbkm", "dbscan", "hdbscan"])
def test_a_matrix_stored_by_columns_gives_the_same_clusters(algorithm):
    X = make_blobs(150, 5, random_state=0)[0]
    seed = {"random_state": 0} if algorithm == "mbkm" else {}
    engines = (ALGORITHMS[algorithm].prepare(rows, "fast") for rows in (X, np.asfortranarray(X)))
    assert np.array_equal(*(engine.cluster(**seed) for engine in engines))


def test_distances_that_overflow_are_left_to_the_library():
    engine = ALGORITHMS["hac"].prepare(1e200 * make_blobs(50, random_state=0)[0], "fast")
    assert engine.build_index() == {}
    with pytest.raises(ValueError, match="only finite values"):
        engine.cluster()


def test_the_memory_saving_paths_agree_where_nothing_ties(monkeypatch):
    X = make_blobs(600, 40, random_state=0)[0]
    monkeypatch.setattr(hac, "EXACT_ROWS", 0)
    monkeypatch.setattr(hac, "LIBRARY_ROWS", 0)
    monkeypatch.setattr(birch, "_ALWAYS_EXACT", 0)
    for linkage in LINKAGES:
        assert similarity(*both("hac", X, linkage=linkage, n_clusters=8)) == 1
    assert similarity(*both("birch", X, n_clusters=8)) == 1


@pytest.mark.parametrize("algorithm", ["hac", "hdbscan"])
def test_an_index_is_the_same_on_any_number_of_threads(algorithm, monkeypatch):
    monkeypatch.setattr(hac, "LIBRARY_ROWS", 0)
    X = make_blobs(900, 30, random_state=0)[0]
    one, three = (ALGORITHMS[algorithm].prepare(X, "fast", threads=n).build_index() for n in (1, 3))
    for piece, (arrays, _) in one.items():
        assert all(np.array_equal(array, three[piece][0][name]) for name, array in arrays.items())


@pytest.mark.parametrize(
    "X", [np.random.default_rng(0).integers(2, size=(150, 40)), 0.9 ** np.arange(200)[:, None]]
)
@pytest.mark.parametrize("square_rows", [0, hac.SQUARE_ROWS])
def test_hac_is_identical_from_a_matrix_and_down_a_long_chain(X, square_rows, monkeypatch):
    monkeypatch.setattr(hac, "LIBRARY_ROWS", 0)
    monkeypatch.setattr(hac, "SQUARE_ROWS", square_rows)
    index = prepare("hac", X).build_index()
    for linkage in LINKAGES:
        assert np.array_equal(index[linkage][0]["tree"], hierarchy.linkage(X, linkage))


def test_four_methods_search_for_neighbours_once(monkeypatch, tmp_path):
    X, searches = normalize(make_blobs(120, 5, random_state=0)[0]), []
    search = lambda *given: searches.append(given) or nearest.neighbour_lists(*given)  # noqa: E731
    monkeypatch.setattr(neighbours, "neighbour_lists", search)
    for name in ("dbscan", "hdbscan", "leiden", "spectral"):
        ALGORITHMS[name].prepare(X, "fast", Shared(tmp_path)).cluster()
    assert len(searches) == 1


def test_a_drifting_library_is_noticed(monkeypatch):
    arguments = "blobs", Dataset(*make_blobs(200, 8, random_state=0)), BUILT_IN["dbscan"], 0
    assert check_agreement(*arguments)["identical"] == 5
    monkeypatch.setattr(ALGORITHMS["dbscan"], "library", lambda X, **params: np.arange(len(X)) % 2)
    assert not check_agreement(*arguments)["agrees"]


def test_birch_is_excused_only_where_rounding_decides_the_librarys_answer(monkeypatch):
    grid = Dataset(np.indices((5, 5, 4, 4)).reshape(4, -1).T * 0.7 + 0.1)
    found = check_agreement("grid", grid, BUILT_IN["birch"], 0)
    assert found["lowest_ari"] < 0.95
    assert found["agrees"]
    monkeypatch.setattr(birch.Fast, "fast", lambda self, **params: np.arange(len(self.X)) % 2)
    blobs = Dataset(*make_blobs(200, 8, random_state=0))
    assert not check_agreement("blobs", blobs, BUILT_IN["birch"], 0)["agrees"]


def test_dbscan_with_a_wide_radius_on_50000_rows_needs_no_list_of_all_pairs():
    """The library would list 2.5 billion neighbours here, in 20 GB."""
    X = 1 + np.random.default_rng(0).random((50_000, 3))
    assert set(prepare("dbscan", X).cluster(eps=0.99, min_samples=50)) == {0}


def test_hdbscan_is_held_to_the_exact_tree_where_the_packages_approximation_strays(shared):
    data = read_dataset(shared / "data/cc18/1050_pc3.arff.gz", label="c")
    data = preprocess(data, ["standardize", "unit_norm"], 0)
    found = check_agreement("pc3", data, BUILT_IN["hdbscan"], 0)
    assert found["lowest_ari"] < 0.97
    assert found["agrees"]


def test_hdbscan_is_excused_where_the_rows_order_decides_the_librarys_answer(shared):
    data = read_dataset(shared / "data/cc18/16_mfeat-karhunen.arff.gz", label="class")
    data = preprocess(data, ["standardize", "unit_norm"], 0)
    tied = {"cluster_selection_epsilon": 0.1687, "min_cluster_size": 35, "min_samples": 23}
    found = check_agreement("karhunen", data, Method("tied", "hdbscan", fixed=tied), 0)
    assert found["lowest_ari"] < 0.5
    assert found["agrees"]


def test_a_difference_on_tied_distances_is_explained_and_counted(shared, monkeypatch):
    data = read_dataset(shared / "data/cc18/11_balance-scale.arff.gz", label="class")
    arguments = (
        "balance-scale",
        preprocess(data, ["standardize", "unit_norm"], 0),
        BUILT_IN["hdbscan"],
        0,
    )
    found = check_agreement(*arguments)
    assert found["identical"] + found["alike"] + found["explained"] == 5 > found["identical"]
    (line,) = agreement_lines(table("agreement", [found]))
    assert f"{found['explained']} of 'hdbscan' differ, down to ARI 0.0" in line
    monkeypatch.setattr(hdbscan.Fast, "fast", lambda self, **params: np.arange(len(self.X)) % 2)
    assert not check_agreement(*arguments)["agrees"]
