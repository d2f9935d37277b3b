import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import make_blobs

from clustune import evaluate, expected_max
from clustune.analysis.curves import Axes, dataset_curves, random_curve, simultaneous_curve
from clustune.analysis.other_metrics import other_curve
from clustune.analysis.simultaneous import distribution_band
from clustune.core.metric import METRICS, Metric
from clustune.core.space import Range

PUBLISHED = Path(__file__).parents[2] / "results/reproduction/trials.parquet"
TRIES, ARI = np.arange(1, 51), (-0.5, 1.0)


def true_curve(scores, weights):
    """Of independent draws from sorted scores, for each row of weights."""
    chances = np.diff(weights.cumsum(axis=-1)[..., None] ** TRIES[9::10], axis=-2, prepend=0)
    return scores @ chances


@pytest.mark.skipif(not PUBLISHED.exists(), reason="needs the published trials")
@pytest.mark.parametrize("n", [100, 250])
def test_pointwise_bands_cover_real_scores_and_stay_narrow(n):
    trials, rng = pd.read_parquet(PUBLISHED).query("search == 'random'"), np.random.default_rng(0)
    held, ratios = [], []
    for _, scores in trials.groupby(["dataset", "method"]).score:
        if len(scores) == 250 and scores.nunique() > 1:
            truth = true_curve(np.sort(scores), np.full(250, 1 / 250))
            sample = np.sort(rng.choice(scores, n))
            _, low, high = (part[9::10] for part in random_curve(sample, 50, math.inf, 1.0))
            plain = true_curve(sample, rng.dirichlet(np.ones(n), 200))
            held.append((low - 1e-9 <= truth) & (truth <= high + 1e-9))
            ratios.append((high - low) / (np.ptp(np.quantile(plain, [0.025, 0.975], 0), 0) + 1e-9))
    assert np.mean(held) >= 0.94
    assert np.median(ratios) <= 2.5


def test_low_scores_get_a_band_on_their_own_scale():
    scores = np.random.default_rng(0).uniform(0, 0.02, 100)
    assert random_curve(scores, 50, math.inf, 1.0)[2].max() < 0.025


def test_a_second_metric_that_follows_the_first_is_not_pulled_to_its_worst_score():
    scores = np.random.default_rng(0).random(250)
    _, low, high = other_curve(scores, scores, 50, math.inf, 1.0)
    assert 0.9 < low[-1] < 50 / 51 < high[-1]


@pytest.mark.parametrize("n, repeats", [(1, 40_000), (7, 40_000), (100, 40_000), (3000, 4000)])
def test_the_distribution_band_holds_95_percent_of_samples(n, repeats):
    ranks, least, most = distribution_band(n)
    levels = np.sort(np.random.default_rng(0).random((repeats, n)))[:, ranks - 1]
    held = ((least <= levels) & (levels <= most)).all(axis=1).mean()
    assert held == pytest.approx(0.95, abs=3 * math.sqrt(0.95 * 0.05 / repeats))


def test_each_rank_gets_a_highest_density_interval_of_the_same_mass():
    ranks, least, most = distribution_band(30)
    law = stats.beta(ranks, 31 - ranks)
    assert np.ptp(law.cdf(most) - law.cdf(least)) < 1e-9
    assert law.pdf(least)[1:-1] == pytest.approx(law.pdf(most)[1:-1], rel=0.01)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, n: rng.beta(2, 5, n),
        lambda rng, n: rng.normal(0.1, 0.02, n) + 0.7 * np.maximum(1 - rng.random(n) / 0.02, 0),
        lambda rng, n: 1.0 * (rng.random(n) < 0.005),
        lambda rng, n: -0.5 * (rng.random(n) < 0.005),
        lambda rng, n: rng.choice(ARI, n),
    ],
    ids=["smooth", "narrow peak", "needle", "pit", "only the bounds"],
)
@pytest.mark.parametrize("n", [100, 250])
def test_simultaneous_bands_hold_at_every_t_at_once(draw, n):
    rng = np.random.default_rng(1)
    truth = np.maximum.accumulate(draw(rng, (20_000, 50)), axis=1).mean(axis=0)
    bands = (simultaneous_curve(draw(rng, n), 50, math.inf, ARI) for _ in range(200))
    slack = 1e-4  # The truth is simulated, and reaches a bound that the real one only nears.
    assert np.mean([((lo <= truth) & (truth <= hi + slack)).all() for _, lo, hi in bands]) >= 0.95


@pytest.mark.parametrize("size", [51, 60, 200])
def test_they_hold_in_a_finite_space_with_one_good_setting(size):
    rng, space = np.random.default_rng(0), np.eye(size)[0]
    truth = TRIES / size
    bands = (simultaneous_curve(rng.permutation(space)[:50], 50, size, ARI) for _ in range(200))
    assert np.mean([((low <= truth) & (truth <= high)).all() for _, low, high in bands]) >= 0.95


def test_100000_trials_give_a_tight_band_around_the_known_curve():
    scores = np.random.default_rng(0).random(100_000)
    _, low, high = simultaneous_curve(scores, 50, math.inf, (0.0, 1.0))
    assert ((low < TRIES / (TRIES + 1)) & (high > TRIES / (TRIES + 1))).all()
    assert (high - low).max() < 0.012


def simultaneous(scores, metric, dimension):
    trials = pd.DataFrame({"score": scores, "search": "random", "seed": 0, "status": "ok"})
    trials, axes = trials.assign(dataset="d", method="m"), Axes(3, 0, 0, "simultaneous")
    return dataset_curves(trials, {"m": {"x": dimension}}, metric, axes)


@pytest.mark.parametrize(
    "metric, missing",
    [
        (METRICS["ari"], []),
        (METRICS["calinski_harabasz"], ["high"]),
        (METRICS["davies_bouldin"], ["high"]),
        (Metric("ari", "mine", best=None, function="mine.py:ari"), ["low", "high"]),
    ],
)
def test_an_edge_is_null_where_the_metric_has_no_bound(metric, missing):
    curve = simultaneous([0.1, 0.2, 0.3, 0.3], metric, Range(0, 1))
    assert list(curve.columns[curve.isna().any()]) == missing
    assert not ((curve.low > curve.eom) | (curve.high < curve.eom)).any()


def test_ari_may_be_below_its_floor():
    assert simultaneous([0.0] * 20, METRICS["ari"], Range(0, 1)).low[0] < 0


def test_a_space_tried_in_full_is_exact_even_without_bounds():
    curve = simultaneous([1, 2, 6], METRICS["calinski_harabasz"], Range(1, 3, integer=True))
    assert list(curve.low) == list(curve.high) == list(expected_max([1, 2, 6], [1, 2, 3]))


def evaluated(bands, **keys):
    X, y = make_blobs(60, 3, cluster_std=4, random_state=0)
    budget = {"random": {"trials": 8, "max_t": 4}, "selection": {"indices": []}}
    return evaluate(X, y, ["mbkm", "birch"], bands=bands, **budget, **keys)


@pytest.mark.parametrize(
    "bands, banded",
    [
        ("pointwise", {"random", "bayes", "bayes_total"}),
        ("simultaneous", {"random"}),
        ("none", set()),
    ],
)
def test_the_setting_decides_which_curves_have_bands(bands, banded):
    found = evaluated(bands, bayes={"seeds": 2, "initial": 3, "steps": 1}, metric=["ari", "ami"])
    assert set(found.other_curves["ami"].high.notna()) == {bands == "pointwise"}
    assert set(found.curves.dropna().search) - {"portfolio"} == banded
    assert ("95% interval" in str(found)) == bool(banded)
    assert "nan" not in str(found) and "()" not in str(found)


def test_equal_scores_are_not_called_exact():
    X, y = make_blobs(60, 2, centers=[[0, 0], [50, 50]], random_state=0)
    budget = {"random": {"trials": 4}, "bayes": {"seeds": 0}, "selection": {"indices": []}}
    method = {"algorithm": "kmeans", "name": "two", "space": {"n_clusters": {"int": [2, 2]}}}
    assert "(every trial scored the same)" in str(evaluate(X, y, [method], **budget))


def test_the_verdict_gives_the_one_edge_that_there_is():
    found = evaluated("simultaneous", bayes={"seeds": 0}, metric="calinski_harabasz")
    assert found.curves.query("search == 'random'").high.isna().all()
    assert "nan" not in str(found)
    assert "95% interval from" in str(found)
