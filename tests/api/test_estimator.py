import pickle
import re

import anndata
import numpy as np
import pandas as pd
import pytest
from customers import TOPICS, customers, messages
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn import datasets
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import clustune
from clustune import InputError, TunedClustering
from clustune.clustering import fitting, sampling

BLOBS, BLOB = datasets.make_blobs([70, 50, 30], 5, random_state=1)


@pytest.fixture(scope="module")
def bank():
    table, segment = customers()
    return table, segment, TunedClustering().fit(table)


def test_it_passes_scikit_learns_checks():
    results = check_estimator(TunedClustering(n_jobs=1), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_a_real_table_gives_its_segments_by_falling_size_with_a_note_on_each_choice(bank):
    table, segment, model = bank
    assert ari(segment, model.labels_) > 0.95 and model.has_structure_
    described, notes = model.describe(), "; ".join(model.notes_)
    assert list(described["size"]) == sorted(np.bincount(model.labels_), reverse=True)
    assert list(described["size"]) == list(np.bincount(model.labels_))
    students = model.labels_ == pd.Series(model.labels_[segment == 2]).mode()[0]
    row, ages = described.loc[model.labels_[students][0]], table.age.groupby(students).median()
    assert f"median age is {ages[True]:g}, against {ages[False]:g} in the rest" in row.traits
    assert students[row.typical_rows].all() and row.stability > 0.9
    for words in ("'customer_id' as row ids", "'joined' as dates", "pooled"):
        assert words in notes
    assert f"filled {table.balance.isna().sum()} missing values in 'balance'" in notes


def test_an_estimator_that_has_described_its_clusters_can_be_pickled(bank):
    table, _, model = bank
    described = model.describe()
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.predict(table), model.labels_)
    pd.testing.assert_frame_equal(copy.describe(), described)
    assert copy.merge([0, 1]).describe().traits.all()


def test_new_rows_are_encoded_alike(bank):
    model = bank[2]
    new, segment = customers(100, seed=1)
    placed = model.predict(new)
    assert ari(segment, placed) > 0.9
    odd = new.assign(branch="unheard of", extra=1, joined=pd.to_datetime(new.joined, dayfirst=True))
    assert np.mean(model.predict(odd.iloc[:, :0:-1]) == placed) > 0.97
    assert [model.predict(new.iloc[[row]])[0] for row in range(10)] == list(placed[:10])
    with pytest.raises(InputError, match="lacks 'age'"):
        model.predict(new.drop(columns="age"))
    with pytest.raises(InputError, match="'age', row 0: 'old' is not a number"):
        model.predict(new.assign(age="old"))


def test_alternatives_really_differ_and_are_taken_without_a_search(bank, monkeypatch):
    table, _, model = pickle.loads(pickle.dumps(bank))
    monkeypatch.delattr(fitting, "make_pool")
    pick, others = model.labels_, model.alternatives_
    assert {"coarser", "finer"} <= set(others.relation) and others.support.is_monotonic_decreasing
    for number, other in others.iterrows():
        assert ari(pick, other.labels) == pytest.approx(other.ari_with_pick)
        assert other.ari_with_pick < 0.8
        assert np.array_equal(model.choose(number).predict(table), other.labels)
        assert len(model.describe()) == model.n_clusters_ == len(set(other.labels))
    assert np.array_equal(model.choose(0).labels_, pick)


def test_the_seed_decides_and_neither_cores_nor_units_do(capsys):
    X = datasets.load_digits().data[:150]
    one = TunedClustering(n_jobs=1, verbose=True, random_state=3).fit(X)
    assert "searching" in capsys.readouterr().err
    assert np.array_equal(one.labels_, clone(one).set_params(n_jobs=3).fit_predict(X))
    for factor in (2.0**-60, 2.0**60):
        assert np.array_equal(one.labels_, clone(one).fit_predict(X * factor))


@pytest.mark.parametrize(
    ("X", "y"),
    [
        datasets.make_moons(300, noise=0.05, random_state=0),
        datasets.make_circles(300, noise=0.04, factor=0.4, random_state=0),
        datasets.make_blobs(200, centers=[[0, 0, 0, 0], [12, 0, 0, 0]], random_state=0),
    ],
)
def test_shapes_are_found(X, y):
    model = TunedClustering().fit(X)
    assert ari(y, model.labels_) == 1 and model.has_structure_


def test_noise_has_no_structure_but_gets_labels():
    random = np.random.default_rng(0)
    for X in (
        random.random((200, 2)),
        random.normal(size=(200, 6)) @ random.normal(size=(6, 6)),
        random.permuted(datasets.load_wine().data, axis=0),
    ):
        model = TunedClustering().fit(X)
        assert not model.has_structure_ and model.labels_.min() == 0 < model.labels_.max()


def test_shuffled_columns_that_each_have_several_peaks_still_make_groups():
    shuffled = customers(200)[0].apply(np.random.default_rng(0).permutation)
    assert TunedClustering().fit(shuffled).has_structure_


@pytest.mark.parametrize("wanted", [1, 9, (4, 6), 101])
def test_the_number_of_clusters_is_kept_to(wanted):
    model = make_pipeline(StandardScaler(), TunedClustering(wanted)).fit(BLOBS)[-1]
    for labels in (model.labels_, *model.alternatives_.labels):
        assert np.min(wanted) <= len(set(labels)) == labels.max() + 1 <= np.max(wanted)


def test_outliers_are_noise_only_if_asked():
    X = np.vstack([BLOBS, BLOBS[:1] + 12])
    model = TunedClustering(noise=True).fit(X)
    assert model.labels_[-1] == -1 and np.mean(model.labels_ < 0) < 0.06
    assert list(model.predict([BLOBS[BLOB == 0].mean(axis=0), [99] * 5])) == [0, -1]


def test_a_large_set_is_searched_on_a_sample_that_labelled_rows_join(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 100)
    X, y = datasets.make_blobs([900, 1000, 1100], 4, random_state=1)
    model = TunedClustering().fit(X, np.where(np.arange(3000) < 12, y, -1))
    assert np.mean(model.labels_ == 2 - y) > 0.99
    assert list(model.describe().known_class) == ["2", "1", "0"]


def test_labels_choose_among_true_clusterings_and_spare_unlabelled_classes():
    X, corner = datasets.make_blobs(200, centers=[[0, 0], [0, 9], [9, 0], [9, 9]], random_state=0)
    asked = TunedClustering().fit(X).rows_to_label(4)
    assert sorted(corner[asked]) == [0, 1, 2, 3]
    for truth, unknown in ((corner // 2, -1), (corner % 2, np.nan), (corner % 3, None)):
        y = [truth[row] if row in asked else unknown for row in range(200)]
        model = TunedClustering()
        assert ari(truth, model.fit_predict(X, y)) == 1
    assert (
        len(set(model.rows_to_label(500)) | set(asked)) == len(model.rows_to_label(500)) + 4 == 200
    )
    two_known = np.where((corner < 2) & (np.arange(200) < 30), corner, -1)
    assert ari(corner, TunedClustering().fit_predict(X, two_known)) == 1


def test_counts_are_described_by_their_genes_in_any_container():
    random, kind = np.random.default_rng(0), np.arange(150) % 3
    rates = np.full((3, 200), 0.1)
    rates[np.arange(30) % 3, np.arange(30)] = 4
    counts = random.poisson(rates[kind] * random.lognormal(0, 0.3, (150, 1)))
    cells = anndata.AnnData(sparse.csr_matrix(counts))
    cells.var_names = [f"G{n}" for n in range(200)]
    model = TunedClustering().fit(cells)
    assert ari(kind, model.labels_) == 1
    genes = model.describe().traits[model.labels_[0]].split(", ")
    assert set(genes) == {f"G{n}" for n in range(0, 30, 3)}
    for other in (cells[:, ::-1], counts, cells.to_df(), sparse.coo_array(counts)):
        assert np.array_equal(model.predict(other), model.labels_)
    assert np.array_equal(TunedClustering().fit_predict(counts), model.labels_)
    logged = np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True))
    assert ari(kind, TunedClustering().fit_predict(logged)) == 1


def test_free_text_is_described_by_its_words_alone_or_beside_numbers():
    texts, topic = messages()
    noise = np.random.default_rng(0).normal(size=(len(texts), 2))
    for X in (
        texts,
        pd.DataFrame({"review": [f"{t} {n}" for n, t in enumerate(texts)]}),
        pd.DataFrame(noise, columns=["a", "b"]).assign(message=texts),
    ):
        model = TunedClustering().fit(X)
        assert ari(topic, model.labels_) > 0.95
        traits = model.describe().traits[model.labels_[1]]
        # They are sentences once a number is among them.
        words = re.findall("say “(.*?)”", traits) or traits.split(", ")
        assert len(words) >= 3 and set(words) <= set(TOPICS[1].split())


@settings(max_examples=25)
@given(arrays(float, st.tuples(st.integers(2, 12), st.integers(1, 5)), elements=st.integers(0, 2)))
def test_any_tiny_table_gives_a_partition_in_which_equal_rows_stay_together(X):
    if (X[0] == X).all():
        with pytest.raises(InputError, match="all rows are alike"):
            TunedClustering().fit(X)
        return
    model = TunedClustering(n_jobs=1).fit(X)
    assert set(model.labels_) == set(range(model.n_clusters_))
    assert len(np.unique(np.c_[X, model.labels_], axis=0)) == len(np.unique(X, axis=0))


@pytest.mark.parametrize(
    ("settings", "X", "known", "words"),
    [
        ({"n_clusters": (8, 3)}, BLOBS, None, "fewest and the most"),
        ({"n_clusters": 2.5}, BLOBS, None, "not 2.5"),
        ({"n_clusters": 4}, [[0], [1], [1], [2]], None, "3 different rows cannot make 4"),
        ({}, BLOBS, BLOB[1:], "150 rows but known has 149"),
        ({}, BLOBS, np.where(BLOB, BLOBS[:, 0], np.nan), "measurements"),
        ({}, BLOBS, range(-1, 149), "as ids"),
        ({}, [[0, 1], [np.inf, 2]], None, "infinity"),
        ({}, pd.DataFrame({"d": ["01/02/2020", "03/04/2021"] * 3}), None, "day or with the month"),
        ({"missing_codes": [None]}, BLOBS, None, "numbers or words"),
        ({}, pd.DataFrame({"id": range(20)}), None, "no column is left"),
    ],
)
def test_bad_input_is_refused_before_the_search(settings, X, known, words, monkeypatch):
    monkeypatch.delattr(fitting, "make_pool")
    with pytest.raises(InputError, match=words):
        TunedClustering(**settings).fit(X, known=known)


def test_other_containers_and_left_out_columns_change_nothing():
    table = pd.DataFrame(BLOBS[:60], columns=[*"abcde"])
    model = TunedClustering().fit(table.assign(empty=np.nan, store_id=pd.Categorical([1] * 60)))
    assert ari(BLOB[:60], model.labels_) == 1 and "'store_id' as categories" in str(model.notes_)
    table["store_id"] = 1.0
    for same in (table, table.to_dict("list"), table.to_dict("records"), table.to_records()):
        assert np.array_equal(model.predict(same), model.labels_)
    of_dense, of_sparse = (
        TunedClustering().fit(X).describe() for X in (BLOBS[:60], sparse.csr_array(BLOBS[:60]))
    )
    assert list(of_sparse.traits) == list(of_dense.traits)


def test_in_a_study_the_learnt_selector_picks_the_true_clusters():
    budget = {"random": {"trials": 30}, "bayes": {"seeds": 0}, "preprocess": []}
    selection = {"indices": ["learnt"], "labels": []}
    result = clustune.evaluate(BLOBS, BLOB, ["hac"], selection=selection, **budget)
    curve = result.selection.query("selector == 'learnt'").expected
    assert curve.iloc[0] == pytest.approx(result.trials.score.mean()) != 1
    assert curve.iloc[-1] == pytest.approx(1)
