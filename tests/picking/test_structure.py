import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.datasets import make_circles

from clustune import TunedClustering
from clustune.picking.structure import _valley

ROWS = 300


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def groups(count):
    return np.arange(ROWS) % count


def counts(effect):
    random = np.random.default_rng(0)
    rates = random.gamma(0.4, 2, 300) * np.exp(effect * normal(3, 300))
    return random.poisson(rates[groups(3)] * random.lognormal(0, 0.8, (ROWS, 1)))


def categories(loyalty):
    random = np.random.default_rng(0)
    loyal = random.random((ROWS, 8)) < loyalty
    codes = np.where(loyal, groups(3)[:, None], random.integers(3, size=(ROWS, 8)))
    return pd.DataFrame(np.array(["red", "green", "blue"])[codes]).add_prefix("choice")


CLOUD = normal(ROWS, 1, seed=1) + normal(ROWS, 4)
CLOUDS = {
    "one column": CLOUD[:, :1],
    "long and thin": normal(ROWS, 1, seed=1) + 0.1 * normal(ROWS, 6),
    "uniform": np.random.default_rng(0).random((ROWS, 2)),
    "left skew": -np.exp(CLOUD / 2),
    "heavy tails": CLOUD / np.sqrt(np.random.default_rng(0).chisquare(3, (ROWS, 1))),
    "answers from 1 to 5": np.rint(CLOUD + 3).clip(1, 5),
    "appended twice": np.vstack([CLOUD[:100], CLOUD[:100]]),
    "unrelated categories": categories(0).assign(size=CLOUD[:, 0]),
    "counts at unequal depths": counts(0),
    "random walks": normal(ROWS, 40).cumsum(axis=1),
}
GROUPED = {
    "a grid": 8 * np.column_stack(np.divmod(groups(9), 3)) + normal(ROWS, 2),
    "one column of many": normal(ROWS, 120) + 8 * np.outer(groups(2), np.arange(120) == 0),
    "whole numbers in far ranges": (40 * groups(3) + groups(4))[:, None],
    "rings": make_circles(ROWS, noise=0.05, factor=0.4, random_state=0)[0],
    "many small groups": 10 * normal(50, 10, seed=1)[groups(50)] + normal(ROWS, 10),
    "latent classes": categories(0.7),
    "counts": counts(0.5),
}


@pytest.mark.parametrize("name", CLOUDS)
def test_one_cloud_has_no_structure_and_no_stability(name):
    model = TunedClustering(n_jobs=1).fit(CLOUDS[name])
    assert not model.has_structure_ and model.describe().stability.isna().all()


@pytest.mark.parametrize("name", GROUPED)
def test_groups_have_structure_and_stability(name):
    model = TunedClustering(n_jobs=1).fit(GROUPED[name])
    assert model.has_structure_ and model.describe().stability.notna().all()


def test_groups_have_structure_when_one_cluster_is_asked_for():
    assert TunedClustering(1, n_jobs=1).fit(GROUPED["rings"]).has_structure_


def test_a_valley_is_a_binomial_likelihood_ratio():
    values = np.r_[0:6, 50:56].astype(float)  # Five steps in a width of 5, then one in 45.
    expected = binom.logpmf(5, 6, 5 / 6) - binom.logpmf(5, 6, 5 / 50)
    assert _valley(values) == pytest.approx(expected)


def test_a_density_that_only_falls_has_no_valley():
    assert _valley(np.arange(100.0) ** 2) == 0
