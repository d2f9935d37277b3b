"""The two models of a Bayesian search."""

import json

import pytest
from sklearn.datasets import load_iris
from skopt import Optimizer
from skopt.space import Real

from clustune import evaluate
from clustune.core.digests import derive_seed
from clustune.core.space import parse_space
from clustune.search.strategies import Bayesian

INITIAL = 4
DBSCAN = {"name": "dbscan", "space": {"eps": {"float": [0.01, 1]}}, "fixed": {"min_samples": 5}}


def bayesian_trials(engine="fast", **bayes):
    trials = evaluate(
        *load_iris(return_X_y=True),
        [DBSCAN],
        engine=engine,
        random={"trials": 2},
        bayes={"seeds": 1, "initial": INITIAL, "steps": 3, **bayes},
        selection={"indices": [], "labels": []},
    ).trials
    return trials[trials.search == "bayes"]


@pytest.fixture(scope="module")
def under_skopt():
    return bayesian_trials(model="skopt")


def test_the_skopt_model_tries_what_the_plain_optimizer_asks_for(under_skopt):
    points = [[json.loads(params)["eps"]] for params in under_skopt.params]
    losses, seed = list(-under_skopt.score), derive_seed((0, "data", "dbscan", "bayes", 0))
    plain = Optimizer([Real(0.01, 1)], n_initial_points=0, acq_func="EI", random_state=seed)
    plain.tell(points[:INITIAL], losses[:INITIAL])
    for point, loss in zip(points[INITIAL:], losses[INITIAL:], strict=True):
        assert plain.ask() == point
        plain.tell(point, loss)


def test_the_engine_sets_only_the_default_model(under_skopt):
    library, lean = bayesian_trials("library"), bayesian_trials()
    assert list(under_skopt.params) == list(library.params) != list(lean.params)


def test_the_lean_model_keeps_the_order_of_its_draws():
    """Stored trials hang on it. Whole numbers make the tries proof against rounding."""
    space = {
        "k": {"int": [2, 200], "log": True},
        "link": {"choice": ["a", "b", "c"]},
        "m": {"int": [1, 50], "when": {"link": "b"}},
    }
    search, tried = Bayesian(parse_space(space), 6, 6, 0, "lean"), []
    for setting in iter(search.ask, None):
        search.tell(setting, setting.get("m", 10) / 50 - abs(setting["k"] - 30) / 100)
        tried.append(tuple(setting.values()))
    assert tried[6:] == [
        (40, "b", 1),
        (20, "b", 48),
        (20, "b", 1),
        (2, "b", 50),
        (29, "b", 50),
        (37, "b", 50),
    ]
