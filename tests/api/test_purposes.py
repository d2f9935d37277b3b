"""Segments for an outcome, rows with weights, and the items of a log."""

import io

import numpy as np
import pandas as pd
import pytest
from customers import customers, orders
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari

import clustune
from clustune import InputError, TunedClustering
from clustune.core.weights import drawn_by_weight, mean_intervals, sums_by_group


def leavers(rows, seed):
    """Two groups leave at one rate, for different reasons. `region` makes clusters of its own."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.random((rows, 4)), columns=["price", "faults", "a", "b"])
    table["region"] = random.choice(["north", "south"], rows)
    table.loc[table.price > 0.75, "faults"] /= 2
    reason = (table.price > 0.75) + 2 * (table.faults > 0.75)
    left = random.random(rows) < np.where(reason > 0, 0.8, 0.1)
    return table, reason, pd.Series(np.where(left, "yes", "no"), name="left")


def test_groups_with_one_rate_stay_apart_and_the_rates_hold_on_new_rows(tmp_path):
    table, _, left = leavers(1200, 0)
    model = TunedClustering().fit(table, outcome=left)
    model.save(tmp_path / "model.npz")
    model, (new, reason, left) = clustune.load(tmp_path / "model.npz"), leavers(20_000, 1)
    labels, told = model.predict(new), model.describe()
    assert ari(reason, labels) > 0.9
    rates = (left == "yes").groupby(labels).mean()
    assert ((told.outcome_low - 0.02 < rates) & (rates < told.outcome_high + 0.02)).all()
    assert {"price", "faults"} <= set(" ".join(told.rule[told.outcome > 0.5]).split())
    between = (left == "yes").groupby(labels).transform("mean").var() / (left == "yes").var()
    assert model.outcome_explained_ == pytest.approx(between, abs=0.06)
    joined = told.nlargest(2, "outcome")
    merged = model.merge(joined.index).describe().outcome.max()
    assert merged == pytest.approx(np.average(joined.outcome, weights=joined["size"]), abs=0.01)


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_nothing_is_found_in_a_random_outcome(classes):
    table, random = customers(300)[0], np.random.default_rng(classes)
    y = random.choice(list("abcd")[:classes], 300) if classes else random.normal(size=300)
    model = TunedClustering().fit(table, outcome=y)
    assert "nothing was found" in model.notes_[0] and model.outcome_explained_ == 0


def test_a_weak_signal_among_idle_columns_is_found_and_an_outcome_goes_by_its_index():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(600, 12))).add_prefix("x")
    spent = (0.35 * table.x3 + random.normal(size=600)).rename("spent")
    model = TunedClustering(2).fit(table, outcome=spent.to_frame().sample(550, random_state=0))
    assert model.outcome_explained_ > 0.01 and "x3" in model.names_[0]
    assert any("'spent' is blank on 50 row(s)" in note for note in model.notes_)


def test_a_column_that_gives_the_outcome_away_is_named():
    table, _, left = leavers(300, 0)
    table = table.assign(left=left, refund=np.where(left == "yes", 5 + table.a, 0))
    model = TunedClustering(2).fit(table, outcome="left")
    assert model.notes_[0].startswith("'refund' gives 'left' away")
    assert "left" not in model.feature_names_in_


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"outcome": np.ones(100)}, "same on every row"),
        ({"outcome": np.arange(99)}, "one value for each row"),
        ({"outcome": np.where(np.arange(100) < 9, np.arange(100), np.nan)}, "known on 9 row"),
        ({"outcome": [f"c{n % 25}" for n in range(100)]}, "25 classes"),
        ({"outcome": "aeg"}, "did you mean 'age'"),
        ({"outcome": "age", "sample_weight": "age"}, "two roles"),
        ({"sample_weight": np.r_[1, -1, np.ones(98)]}, "the weight is -1"),
        ({"sample_weight": np.r_[np.nan, np.ones(99)]}, "missing or no number"),
    ],
)
def test_a_bad_outcome_or_weight_is_refused(roles, message):
    with pytest.raises(InputError, match=message):
        TunedClustering().fit(customers(100)[0], **roles)


def test_a_whole_weight_acts_as_so_many_rows():
    X, blob = make_blobs([80, 50, 30], 3, random_state=1)
    table = pd.DataFrame(X, columns=list("abc"))
    weights = np.random.default_rng(0).integers(0, 3, 160) + 6 * (blob == 2)
    weighted = TunedClustering().fit(table, sample_weight=weights)
    repeated = TunedClustering().fit(table.loc[table.index.repeat(weights)])
    assert list(weighted.labels_.repeat(weights)) == list(repeated.labels_)
    assert ari(blob, weighted.labels_) == 1 and set(weighted.labels_[blob == 2]) == {0}
    same = ["size", "share", "traits"]
    pd.testing.assert_frame_equal(weighted.describe()[same], repeated.describe()[same])
    pd.testing.assert_frame_equal(weighted.profile(), repeated.profile())
    assert not any(
        said.startswith("cluster") for said in weighted.assign(table, weights).attrs["shifts"]
    )


def test_weights_decide_what_the_search_finds():
    X, blob = make_blobs(400, centers=[[0, 0], [0, 12], [30, 0], [30, 12]], random_state=0)
    weights = np.where(blob < 2, 1.5, 0.001)
    labels = TunedClustering(2).fit_predict(X, sample_weight=weights)
    assert ari(blob[blob < 2], labels[blob < 2]) == 1


@given(st.lists(st.floats(0, 50), min_size=1).filter(lambda w: sum(w) > 1), st.integers(1, 200))
def test_each_row_is_drawn_as_often_as_its_weight_says(weights, count):
    weights = np.array(weights)
    drawn = np.bincount(
        drawn_by_weight(np.arange(len(weights)), weights, count), None, len(weights)
    )
    assert abs(drawn - count * weights / weights.sum()).max() <= 1 + 1e-9
    assert not drawn[weights == 0].any()


def test_intervals_are_wilsons_and_students():
    y = np.random.default_rng(0).random((40, 1))
    for values, expected in (
        (y, stats.ttest_1samp(y[:, 0], 0).confidence_interval()),
        (1.0 * (y > 0.8), stats.binomtest(int((y > 0.8).sum()), 40).proportion_ci(method="wilson")),
    ):
        sums = sums_by_group(values, np.zeros(40, int), np.full(40, 2.5), 1)
        assert np.ravel(mean_intervals(sums, values is not y)[1:]) == pytest.approx(expected)


def test_a_logs_items_are_clustered_revised_and_placed_again(run):
    log, kind = orders()
    log.to_csv("orders.csv", index=False)
    run("cluster", "orders.csv", "--per", "customer")
    clusters, items = (pd.read_csv(f"results/orders/{n}.csv") for n in ("clusters", "items"))
    assert ari(kind[clusters.customer], clusters.cluster) > 0.9
    totals = log.groupby("customer").amount.sum()
    assert list(items["total amount"]) == pytest.approx(list(totals[items.customer]))
    model = TunedClustering(per="customer").fit(log)
    assert list(model.labels_) == list(clusters.cluster) == list(model.predict(log))
    assert list(model.assign(log).index) == list(clusters.customer)

    run("revise", "results/orders", "--rename", "0=Regulars")
    placed = pd.read_csv(io.StringIO(run("assign", "results/orders", "orders.csv")))
    assert list(placed.cluster) == list(clusters.cluster) and "spans" not in run.errors
    assert "Regulars" in set(placed.name)
    log[log.date > "2025-11"].to_csv("late.csv", index=False)
    run("assign", "results/orders", "late.csv")
    assert "this log spans" in run.errors
    again = run("cluster", "orders.csv", "--per", "customer", "--like", "results/orders")
    assert "Regulars" in again
