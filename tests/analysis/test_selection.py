from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hdbscan.validity import validity_index
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom, ttest_1samp
from sklearn import metrics
from sklearn.datasets import make_blobs

from clustune import expected_selected
from clustune.analysis import tuning
from clustune.analysis.importance import Effects
from clustune.analysis.marginals import marginals
from clustune.analysis.selection import selection_curve
from clustune.core.space import Choice, Range
from clustune.scoring.selectors import Selectors

X, y = make_blobs(150, 3, cluster_std=1.5, random_state=3)
INDICES = ["silhouette", "calinski_harabasz", "davies_bouldin", "dbcv"]


@given(
    st.lists(
        st.tuples(st.floats(-1, 1), st.sampled_from([np.nan, -1, 0, 2])), min_size=1, max_size=8
    )
)
def test_expected_selected_equals_enumeration_with_tied_criteria(tries):
    scores, criterion = np.array(tries).T
    ranked = np.nan_to_num(criterion, nan=-9)
    for t in range(1, len(scores) + 1):
        subsets = [list(subset) for subset in combinations(range(len(scores)), t)]
        brute = np.mean([scores[s][ranked[s] == ranked[s].max()].mean() for s in subsets])
        assert expected_selected(scores, criterion, t) == pytest.approx(brute, abs=1e-12)


def test_without_noise_the_indices_are_the_libraries():
    judge = Selectors(X, 1000, 0)
    expected = [
        metrics.silhouette_score(X, y),
        metrics.calinski_harabasz_score(X, y),
        1 / (1 + metrics.davies_bouldin_score(X, y)),
    ]
    assert [judge(name, y) for name in INDICES[:3]] == pytest.approx(expected)
    # Tied reachabilities let two right implementations choose different inner points.
    assert judge("dbcv", y) == pytest.approx(validity_index(X, y), abs=0.02)


@pytest.mark.parametrize("name", INDICES)
def test_neither_noise_nor_one_cluster_wins_by_default(name):
    judge = Selectors(make_blobs(150, 3, cluster_std=0.5, random_state=3)[0], 1000, 0)
    cores_only = np.where(np.arange(150) < 15, y, -1)
    assert judge(name, cores_only) < judge(name, y)
    for degenerate in (y * 0, y * 0 - 1, np.arange(150), (np.arange(150) == 0).astype(int)):
        assert np.isnan(judge(name, degenerate))


def test_tries_for_a_hit_match_the_geometric_and_hypergeometric_laws():
    assert tuning.tries_for(10, 100, np.inf) == 22
    tries = tuning.tries_for(3, 40, 40)
    assert hypergeom.pmf(0, 40, 3, tries) <= 0.1 < hypergeom.pmf(0, 40, 3, tries - 1)
    assert tuning.tries_for(1, 1, 1) == 1


def test_best_tries_at_a_bound_are_noticed():
    values = np.random.default_rng(0).random((200, 2))
    settings, space = [{"a": a, "b": b} for a, b in values], {"a": Range(0, 1), "b": Range(0, 1)}
    assert tuning.at_bounds(space, settings, values[:, 0]) == ["a at its upper bound"]
    assert tuning.at_bounds(space, settings, -abs(values[:, 0] - 0.5)) == []
    assert tuning.at_bounds(space, settings, np.zeros(200)) == []


def test_marginals_of_a_known_function():
    rng = np.random.default_rng(0)
    params = pd.DataFrame({"kind": rng.choice(["a", "b"], 600), "x": rng.random(600)})
    scores = (params.x * np.where(params.kind == "a", 1, 3)).to_numpy()
    found = marginals(
        Effects(params, scores, {"kind": Choice(("a", "b")), "x": Range(0, 1)}).forest
    )
    (x, kind), values = found["main"], np.array(found["main"][0]["values"])
    assert x["mean"] == pytest.approx(2 * values, abs=0.05)
    assert kind["mean"] == pytest.approx([0.5, 1.5], abs=0.02)
    assert found["pair"]["mean"] == pytest.approx(np.outer([1, 3], values), abs=0.12)


def test_the_band_covers_a_selector_that_a_rare_try_fools():
    random = np.random.default_rng(0)

    def draw(n):
        scores, useless = random.beta(5, 3, n), random.random(n) < 0.01
        return scores * ~useless, scores + useless

    scores, criterion = (part.reshape(-1, 25) for part in draw(250_000))
    truth = scores[np.arange(len(scores)), criterion.argmax(axis=1)].mean()
    curves = [selection_curve([draw(100)], 25, np.inf, 1.0) for _ in range(100)]
    assert np.mean([low[-1] <= truth <= high[-1] for _, low, high in curves]) >= 0.93


def test_with_every_setting_tried_only_the_draw_of_labels_is_uncertain():
    scores = np.array([0.0, 1.0])
    draws = [(scores, scores)] * 12 + [(scores, -scores)] * 8
    _, low, high = selection_curve(draws, 2, 2, 1.0)
    expected = ttest_1samp([1] * 12 + [0] * 8, 0).confidence_interval()
    assert (low[-1], high[-1]) == pytest.approx(expected)
    np.testing.assert_array_equal(*selection_curve(draws[:1], 2, 2, 1.0)[1:])
