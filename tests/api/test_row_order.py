"""The same rows in another order give the same clusters."""

import numpy as np
import pandas as pd
import pytest
from customers import customers, messages
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from small_tables import table_of

from clustune import TunedClustering
from clustune.clustering import sampling
from clustune.clustering.row_order import shuffled

ROW = st.tuples(
    st.sampled_from([0.0, 1.0, 2.5, -3.0, np.nan]), st.integers(0, 2), st.sampled_from("ab")
)


@given(st.lists(ROW, min_size=2, max_size=9), st.randoms())
def test_the_shuffled_rows_are_the_same(rows, random):
    def drawn(rows, unit):
        frame = pd.DataFrame(rows, columns=[*"xyz"])
        order = shuffled(table_of(frame.assign(x=frame.x * unit)), np.random.default_rng(0))
        return frame.iloc[order].reset_index(drop=True)

    pd.testing.assert_frame_equal(drawn(rows, 1), drawn(random.sample(rows, len(rows)), 0.001))


def mixed():
    """With gaps, copies and text, and with no groups so clear that any search would find them."""
    random = np.random.default_rng(0)
    table = customers(240)[0].apply(random.permutation).assign(said=messages(240)[0])
    return pd.concat([table, table.head(20)], ignore_index=True)


@pytest.mark.parametrize("form", ["mixed", "labelled", "sparse"])
def test_clusters_follow_their_rows(form, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 150)
    X = sparse.random_array((200, 30), density=0.3, rng=0).tocsr() if form == "sparse" else mixed()
    order = np.random.default_rng(1).permutation(X.shape[0])
    known = np.where(order < 12, order % 3, -1) if form == "labelled" else np.full(len(order), -1)
    other = X[order] if form == "sparse" else X.iloc[order]
    first, second = (
        TunedClustering(encoder="words", n_jobs=1).fit(rows, known=classes)
        for rows, classes in ((X, known), (other, known[order]))
    )
    assert list(first.labels_[order]) == list(second.labels_)
    told = ["name", "stability", "rule"]
    pd.testing.assert_frame_equal(first.describe()[told], second.describe()[told])


def test_known_classes_follow_their_index_and_rules_compare_written_numbers():
    random, group = np.random.default_rng(2), np.arange(60) % 2
    used = random.integers(0, 30, 60) + 60 * group
    table = pd.DataFrame({"used": [f"{n}%" for n in used], "x": random.normal(size=60)})
    table.index = random.permutation(60) + 1000
    known = pd.Series(np.where(group, "heavy", "light"), table.index).sort_index()
    model = TunedClustering(n_jobs=1).fit(table, known=known)
    assert list(np.array(model.names_)[model.labels_]) == list(known[table.index])
    for number, rule in model.describe().rule.items():
        selected = table.assign(used=used / 100).query(rule)
        assert list(selected.index) == list(table.index[model.labels_ == number])
