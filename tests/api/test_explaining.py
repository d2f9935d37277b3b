"""Names, traits, rules, profiles and levels, and how far to trust a clustering."""

import re
import warnings
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from customers import customers, messages
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari

from clustune import InputError, TunedClustering
from clustune.clustering.rules import Ruler


@pytest.fixture(scope="module")
def bank():
    table, segment = customers()
    table.index = table.index[::-1] + 1000
    return table, segment, TunedClustering().fit(table)


def assert_rules_hold(model, table, least_f1):
    for number, one in model.describe().iterrows():
        selected = table.index.isin(table.query(one.rule).index)
        inside = model.labels_ == number
        assert one.rule_precision == pytest.approx(inside[selected].mean())
        assert one.rule_recall == pytest.approx(selected[inside].mean())
        assert 2 * (inside & selected).sum() / (inside.sum() + selected.sum()) > least_f1


def test_names_are_short_and_distinct_and_rules_select_their_clusters(bank):
    table, _, model = bank
    assert len(set(model.names_)) == 4 and max(map(len, model.names_)) <= 48
    assert list(model.describe().name) == model.names_
    assert_rules_hold(model, table, 0.9)


def test_rules_run_on_odd_headings_and_types():
    random, group = np.random.default_rng(0), np.arange(240) % 4
    table = pd.DataFrame(
        {
            "net income ($)": pd.array(50 * (group == 0) + random.integers(9, size=240), "Int64"),
            "class": pd.Categorical(np.where(group == 1, 'it\'s "gold"', "plain")),
            "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(300 * (group == 2) + group, "D"),
            "größe": np.where(group == 3, 9.0, 1) + random.random(240),
            "new": group == 1,
        }
    )
    table.loc[:5, "net income ($)"] = None
    assert_rules_hold(TunedClustering(4).fit(table), table, 0.9)


def test_texts_have_names_and_rules_of_their_words():
    table = pd.DataFrame({"note": [f"{t} {n}" for n, t in enumerate(messages()[0])]})
    model = TunedClustering(encoder="words").fit(table)
    assert_rules_hold(model, table, 0.85)
    assert all(len(name.split(", ")) == 3 for name in model.names_)


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_a_planted_rule_is_found_and_stays_short(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"a": random.integers(8, size=400), "b": random.choice([*"pqrs"], 400)})
    table["c"] = random.normal(size=400)
    inside = ((table.a > random.integers(1, 6)) & (table.b != "q")).to_numpy()
    rule = Ruler(table.__getitem__, np.arange(400), np.ones(400)).rule(inside, [*table], [])
    assert np.array_equal(table.eval(rule.text), inside)
    vague = Ruler(table.__getitem__, np.arange(400), np.ones(400)).rule(
        random.random(400) < 0.2, [*table], []
    )
    clauses = vague.text.split(" or ")
    assert len(clauses) <= 3 and max(clause.count(" and ") for clause in clauses) <= 3


def test_a_count_with_few_values_is_told_as_a_share():
    X, group = make_blobs(200, 2, centers=2, random_state=1)
    teens = np.where(group == 1, 1 + (np.arange(200) % 9 == 0), np.arange(200) % 5 == 0)
    model = TunedClustering(2).fit(pd.DataFrame(X, columns=[*"ab"]).assign(teens=teens))
    rest = (teens[group == 0] > 0).mean()
    traits = model.describe().traits[model.labels_[group == 1][0]]
    assert f"100% have teens of 1 or more, against {rest:.0%} of the rest" in traits


def test_a_profile_equals_a_groupby_also_on_other_columns_in_another_order(bank):
    table, segment, model = bank
    other = pd.DataFrame(
        {"bought": segment == 1, "plan": np.array([*"xyxz"])[segment]}, table.index
    )
    found, groups = (
        model.profile(other.sample(frac=1, random_state=0)),
        table.groupby(model.labels_),
    )
    assert list(found.balance) == pytest.approx(groups.balance.mean())
    assert list(found["gender: f"]) == pytest.approx(groups.gender.agg(lambda g: (g == "f").mean()))
    assert list(found.bought) == pytest.approx(other.bought.groupby(model.labels_).mean())
    assert sorted(found.plan) == [*"xxyz"] and found.joined.dt.year.between(2010, 2020).all()
    assert list(model.profile(other.bought.to_numpy()).other) == list(found.bought)
    later = model.profile(table.assign(age=table.age + 1))
    assert list(later["age (other)"]) == pytest.approx(later.age + 1) and "job (other)" not in later
    with pytest.raises(InputError, match="399 other rows"):
        model.profile(other[1:])


def test_levels_nest_and_hold_both_true_groupings():
    centres = 40 * np.eye(3).repeat(2, axis=0) + np.tile([[0], [5]], (3, 1))
    X, fine = make_blobs(360, centers=centres, random_state=0)
    model = TunedClustering().fit(X)
    levels = model.levels_
    assert 2 <= levels.shape[1] <= 6 and levels.eq(model.labels_, axis=0).all().any()
    for coarse, finer in pairwise(levels):
        assert levels.groupby(finer)[coarse].nunique().max() == 1
        assert levels[coarse].nunique() < levels[finer].nunique()
    for truth in (fine, fine // 2):
        assert max(ari(truth, levels[level]) for level in levels) > 0.98
    for level in levels:
        assert np.array_equal(model.choose(level=level).predict(X), levels[level])
        assert model.levels_.equals(levels)


def test_a_true_group_is_stable_and_the_halves_of_one_are_not():
    X = make_blobs([200, 100], centers=[[0] * 6, [9] * 6], random_state=0)[0]
    stability = TunedClustering(4).fit(X).describe().set_index("size").stability
    assert TunedClustering().fit(X).describe().stability.min() > 0.9
    assert stability.min() < 0.75


def test_a_row_between_clusters_is_less_sure_and_one_beyond_them_is_novel():
    X = make_blobs(900, centers=[[0, 0, 0], [6, 0, 0], [0, 12, 0]], random_state=0)[0]
    model = TunedClustering().fit(X[:400])
    usual, odd = model.assign(X[400:]), model.assign([[0, 0, 0], [3, 0, 0], [3, 6, 7]])
    assert usual.novel.mean() < 0.05 and usual.attrs["shifts"] == []
    assert list(odd.novel) == [False, False, True]
    assert odd.confidence[0] > 0.85 and odd.confidence[1:].max() < 0.7
    assert list(model.assign(X[:400]).confidence) == pytest.approx(model.confidence_)


@pytest.mark.parametrize("factor", [1000, 0.001])
def test_a_column_in_other_units_is_named(bank, factor):
    model, new = bank[2], customers(100, seed=1)[0]
    for call in (model.predict, model.assign):
        with pytest.warns(UserWarning, match=r"'balance' is about [\d,]+ times") as caught:
            call(new.assign(balance=new.balance * factor))
        assert len(caught) == 1
    if factor > 1:
        with pytest.warns(UserWarning, match="'age'"):
            assert model.assign(new[:1].assign(age=new.age * factor)).novel.all()


def test_far_rows_that_were_fitted_are_no_other_unit_and_no_shift():
    table = pd.DataFrame(make_blobs(600, 3, random_state=1)[0], columns=[*"abc"])
    table["toll"] = np.where(table.index % 20, 0, 5.76)
    table.loc[1, "toll"] = 2.64
    with warnings.catch_warnings(action="error"):
        assert TunedClustering().fit(table).assign(table).attrs["shifts"] == []


def test_one_segment_alone_is_a_shift_and_no_other_unit(bank):
    model, (new, segment) = bank[2], customers(400, seed=1)
    with warnings.catch_warnings(action="error"):
        shifts = [model.assign(new[segment == one]).attrs["shifts"] for one in range(4)]
    assert re.match(r"cluster 3 \(.*\) has (100|9\d)% of the rows, and had \d+%", shifts[3][0])
    assert any("'job' is 'retired'" in said for said in shifts[3])


def test_a_column_too_empty_to_use_may_hold_anything_later():
    table = pd.DataFrame(make_blobs(60, 3, random_state=1)[0], columns=[*"abc"])
    model = TunedClustering().fit(table.assign(remark=np.nan))
    assert np.array_equal(model.predict(table.assign(remark="late")), model.labels_)
