import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustune import expected_max
from clustune.analysis.curves import Axes, dataset_curves, random_curve, suite_curves
from clustune.core.metric import METRICS
from clustune.core.space import Range


@given(st.lists(st.sampled_from([-0.5, 0.0, 0.25, 0.3, 1.0]), min_size=1, max_size=9))
def test_equals_enumeration_with_ties(scores):
    tries = range(1, len(scores) + 1)
    brute = [np.mean([max(subset) for subset in combinations(scores, t)]) for t in tries]
    assert expected_max(scores, list(tries)) == pytest.approx(brute, abs=1e-12)


def test_known_value_at_100000():
    n, t = 100_000, np.array([1, 50, 2000, 50_000, 100_000])
    assert expected_max(np.arange(1, n + 1), t) == pytest.approx(t * (n + 1) / (t + 1), rel=1e-10)


@pytest.mark.parametrize("scores, t", [([1, 2], 3), ([1, 2], 0), ([1, 2], 1.5), ([1, np.nan], 1)])
def test_refuses_instead_of_clipping(scores, t):
    with pytest.raises(ValueError, match="must be"):
        expected_max(scores, t)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, n: rng.beta(2, 5, n),
        lambda rng, n: (rng.random(n) < 0.05) * rng.uniform(0, 0.8, n),
    ],
    ids=["smooth", "mostly zero"],
)
@pytest.mark.parametrize("n", [100, 250])
def test_band_covers_up_to_a_tenth_of_the_trials(draw, n):
    """Rare peaks are for the simultaneous bands, in test_bands.py."""
    rng = np.random.default_rng(1)
    truth = expected_max(draw(rng, 400_000), np.arange(1, n // 10 + 1))
    bands = [random_curve(draw(rng, n), n // 10, math.inf, 1.0) for _ in range(150)]
    assert np.mean([(lo <= truth) & (truth <= hi) for _, lo, hi in bands], axis=0).min() >= 0.9


def curves_of(random, runs, dimension, metric="ari", status="ok"):
    rows = [("random", 0, score) for score in random]
    rows += [("bayes", seed, score) for seed, run in enumerate(runs) for score in run]
    trials = pd.DataFrame(rows, columns=["search", "seed", "score"])
    trials = trials.assign(dataset="d", method="m", status=status)
    curves = dataset_curves(trials, {"m": {"x": dimension}}, METRICS[metric], Axes(4, 2, 2))
    return dict(list(curves.groupby("search")))


def test_bayes_leaves_out_the_initial_tries_and_bayes_total_counts_them():
    curves = curves_of([0, 0, 0, 1], [[0.9, 0.1, 0.2, 0.4], [0.1, 0.3, 0.6, 0.2]], Range(0, 1))
    assert list(curves["bayes"].eom) == pytest.approx([0.4, 0.5])
    assert list(curves["bayes_total"].eom) == pytest.approx([0.5, 0.6, 0.75, 0.75])


def test_exhausted_space_is_flat_at_its_best_without_a_band():
    curves = curves_of([0.2, 0.8], [[0.8, 0.2], [0.2, 0.8]], Range(1, 2, integer=True))
    assert list(curves["random"].low) == list(curves["random"].high) == [0.5, 0.8, 0.8, 0.8]
    assert list(curves["bayes"].eom) == list(curves["bayes"].low) == [0.8, 0.8]


def test_lower_is_better_gives_the_expected_minimum():
    curve = curves_of([1, 2, 3, 4], [], Range(0, 1), "davies_bouldin")["random"]
    assert list(curve.eom) == pytest.approx([2.5, 10 / 6, 1.25, 1])
    assert ((curve.low <= curve.eom) & (curve.eom <= curve.high)).all()


def test_a_method_that_always_fails_has_no_curve():
    assert curves_of([0] * 4, [], Range(0, 1), status="error") == {}


def test_suite_means_use_the_same_datasets_for_every_method():
    rows = [("a", "x", 0.2), ("a", "y", 0.4), ("b", "x", 0.4), ("b", "y", 0.8), ("c", "x", 9)]
    curves = pd.DataFrame(rows, columns=["dataset", "method", "eom"]).assign(search="random", t=1)
    means, used = suite_curves(curves, 0.5)
    assert used == {"a", "b"}
    assert list(means.eom) == pytest.approx([0.3, 0.6])
