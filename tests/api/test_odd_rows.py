"""Repeats, far rows, gaps and a pipeline's target must not make or hide clusters."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from clustune import TunedClustering
from clustune.core.layout import Layout
from clustune.data.matrices.gaps import Filler
from clustune.picking.far_rows import rare_groups, wild_rows
from clustune.picking.repeats import fingerprints, without_copies


def planted(rows=200, width=4, count=4, seed=0):
    random, group = np.random.default_rng(seed), np.arange(rows) % count
    return 9 * np.eye(width)[group] + random.normal(size=(rows, width)), group


def fit(X, y=None, **settings):
    return TunedClustering(n_jobs=1, **settings).fit(X, y)


@given(arrays(float, st.tuples(st.integers(1, 20), st.integers(1, 4)), elements=st.integers(-1, 2)))
def test_only_equal_rows_share_a_fingerprint(X):
    equal = (X[:, None] == X).all(axis=2)
    for prints in (fingerprints(X), fingerprints(sparse.csr_array(X))):
        assert np.array_equal(prints[:, None] == prints, equal)


def test_copies_go_and_the_ties_of_coarse_values_stay():
    random = np.random.default_rng(0)
    coarse = random.binomial(6, 0.5, (2000, 2)).astype(float)
    fine = random.normal(size=(100, 2))
    for X, count in (
        (coarse, 2000),
        (coarse.repeat(3, 0), 2000),
        (fine.repeat(range(1, 101), 0), 100),
    ):
        kept = without_copies(X, Layout.of_numbers(2), np.arange(len(X)))
        assert len(kept) == pytest.approx(count, rel=0.01)
        assert len(np.unique(X[kept], axis=0)) == len(np.unique(X, axis=0))


def test_unevenly_repeated_rows_give_the_groups_of_the_distinct_ones():
    X, group = planted(60)
    times = np.random.default_rng(0).integers(1, 40, 60)
    model = fit(X.repeat(times, axis=0))
    assert ari(group.repeat(times), model.labels_) == 1
    assert f"without {times.sum() - 60:,} row(s) that repeat" in str(model.notes_)


@pytest.mark.parametrize("seed", range(5))
def test_the_ties_in_a_rounded_clouds_tails_are_no_rare_groups_but_far_rows_are(seed):
    X = np.rint(1.5 * np.random.default_rng(seed).normal(size=(5000, 2)))

    def found(X):
        return rare_groups(X, Layout.of_numbers(2), np.arange(len(X)), wild_rows(X))(X)

    assert found(X).max() == -1
    X[-30:] += 40
    assert list(np.flatnonzero(found(X) >= 0)) == list(range(4970, 5000))


def test_a_cloud_with_outliers_has_no_structure():
    random = np.random.default_rng(0)
    X = random.normal(size=(1000, 1)) * np.where(random.random((1000, 1)) < 0.03, 6, 1)
    assert not fit(X).has_structure_


def test_whole_numbers_in_far_ranges_are_not_cut_at_every_value():
    random, group = np.random.default_rng(0), np.arange(400) % 4
    X = 30 * np.c_[group % 2, group // 2] + random.integers(0, 3, (400, 2))
    assert ari(group, fit(X).labels_) == 1


@pytest.mark.parametrize("far", [[1e12], [-1e4, 1e3, 1e200, 300]])
def test_a_few_wild_rows_do_not_set_the_scale(far):
    X, group = planted()
    X[: len(far), 0] = far
    assert list(np.flatnonzero(wild_rows(X))) == list(range(len(far)))
    model = fit(X)
    assert model.n_clusters_ == 4 and ari(group[4:], model.labels_[4:]) == 1


@pytest.mark.parametrize("wanted", [None, 5])
def test_a_far_group_is_a_cluster_and_hides_no_other(wanted):
    X, group = planted(300)
    X[:9], group[:9] = X[:9] + 1e6, 4
    model = fit(X, n_clusters=wanted)
    assert ari(group, model.labels_) == 1
    assert np.array_equal(model.predict(X), model.labels_)
    assert set(model.describe().typical_rows[4]) <= set(range(9))


@pytest.mark.parametrize("width", [1, 2, 5, 20])
def test_long_tails_hold_no_rare_group(width):
    random, layout = np.random.default_rng(width), Layout.of_numbers(width)
    for X in (random.standard_t(2, (3000, width)), random.lognormal(0, 1.5, (3000, width))):
        assert not len(rare_groups(X, layout, np.arange(3000), wild_rows(X)))


def test_filled_values_are_spread_like_the_others_and_come_from_the_rows_own_group():
    X, group = planted(400, 120)
    X += 3 * group[:, None]
    holed = X.copy()
    holed[:120, 60:] = np.nan
    filler = Filler.learn(holed, np.arange(400), np.arange(120), [])
    filled = filler(holed)
    residuals = (filled - 3 * group[:, None])[:120, 60:]
    assert residuals.std() == pytest.approx(1, abs=0.1)
    assert np.array_equal(filler(holed[5:6]), filled[5:6])


def test_a_row_with_nothing_measured_has_no_cluster_and_a_constant_column_a_note():
    X, group = planted()
    table = pd.DataFrame(X, columns=[*"abcd"]).assign(kind=np.array([*"pqrs"])[group], unit=1.0)
    table.iloc[:30] = np.nan
    model = fit(table)
    assert set(model.labels_[:30]) == {-1} and ari(group[30:], model.labels_[30:]) == 1
    assert np.array_equal(model.predict(table), model.labels_)
    assert "the constant 'unit'" in str(model.notes_)


def test_one_fact_given_twice_does_not_cut_the_groups():
    X, group = planted(300)
    random = np.random.default_rng(1)
    male = random.random(300) < 0.5
    title = np.where(male, "mr", random.choice(["ms", "mrs"], 300))
    table = pd.DataFrame(X, columns=[*"abcd"]).assign(male=male, title=title)
    assert ari(group, fit(table).labels_) == 1


def test_a_target_is_ignored_unless_most_rows_lack_one():
    random = np.random.default_rng(0)
    X, classes = random.normal(size=(60, 3)), random.integers(2, size=60)
    steps = make_pipeline(StandardScaler(), TunedClustering(n_jobs=1))
    alone = steps.fit_predict(X)
    with_gaps = [np.arange(60) % 3 - 1, np.where(np.arange(60) == 5, np.nan, classes)]
    for y in (classes, 2 * classes - 1, X[:, 0].round(1), np.arange(60) - 30, X[:, :2], *with_gaps):
        assert np.array_equal(steps.fit_predict(X, y), alone)
        assert "ignored y" in str(steps[-1].notes_)
    few = np.where(np.arange(60) < 8, classes, -1)
    assert ari(classes[:8], steps.fit_predict(X, few)[:8]) == 1
    assert "the classes of 8 rows in y guided the pick" in steps[-1].notes_


def test_words_that_differ_only_in_case_are_one_category():
    X, group = planted()
    table = pd.DataFrame(X, columns=[*"abcd"]).assign(member=np.where(group < 2, "yes", "no"))
    shouted = table.member.mask(np.arange(200) % 3 == 0, table.member.str.upper())
    model = fit(table.assign(member=shouted))
    assert np.array_equal(model.labels_, fit(table).labels_)
    assert "differ only in case" in str(model.notes_)
