"""Hyperparameters that count only `when` another has some value."""

import json
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from clustune import InputError, evaluate, importance
from clustune.core.space import parse_space, space_size
from clustune.search.draws import draws
from clustune.search.strategies import Bayesian

WEIGHTING = {"weighting": {"choice": ["flat", "gaussian", "cauchy"]}}
SPACE = WEIGHTING | {
    "cut": {"float": [0, 1]},
    "width": {"float": [0, 1], "when": {"weighting": "gaussian"}},
}


def test_a_finite_space_holds_each_distinct_setting_once():
    space = parse_space(
        WEIGHTING | {"k": {"int": [1, 2], "when": {"weighting": ["gaussian", "cauchy"]}}}
    )
    expected = {("flat", None), ("gaussian", 1), ("gaussian", 2), ("cauchy", 1), ("cauchy", 2)}
    assert space_size(space) == len(drawn := list(draws(space, 0))) == 5
    assert {(setting["weighting"], setting.get("k")) for setting in drawn} == expected
    strategy, tried = Bayesian(space, 2, 9, 0, "lean"), []
    for setting in iter(strategy.ask, None):
        strategy.tell(setting, setting.get("k", 0))
        tried.append((setting["weighting"], setting.get("k")))
    assert set(tried) == expected and len(tried) == 5


def test_importance_ignores_what_a_parameter_holds_where_it_is_inactive():
    params = pd.DataFrame(islice(draws(parse_space(SPACE), 0), 300))
    scores = params.cut.where(params.weighting != "gaussian", 0.5)
    leaking = params.assign(width=params.width.fillna(scores))
    found = importance(leaking, scores, SPACE)
    assert found.equals(importance(params, scores, SPACE))
    assert found.set_index("parameters").share[["width", "cut:width"]].sum() < 0.02


@pytest.mark.parametrize("engine", ["fast", "library"])
def test_an_algorithm_gets_a_parameter_only_where_it_is_active(engine):
    def split(X, weighting, cut, width=None):
        assert (width is not None) == (weighting == "gaussian")
        return X[:, 2] > np.quantile(X[:, 2], cut)

    budget = {"random": {"trials": 25}, "bayes": {"seeds": 1, "initial": 3, "steps": 4}}
    methods, selection = [{"algorithm": split, "space": SPACE}], {"indices": [], "labels": []}
    trials = evaluate(
        *load_iris(return_X_y=True), methods, engine=engine, selection=selection, **budget
    ).trials
    assert set(trials.status) == {"ok"} and len(trials) == 32
    assert {len(json.loads(params)) for params in trials.params} == {2, 3}


def test_a_branch_with_one_setting_keeps_its_odds_and_runs_once():
    (X, y), calls = load_iris(return_X_y=True), []

    def oracle(X, weighting, width=None):
        calls.append(weighting)
        return y * (weighting == "flat")

    methods = [{"algorithm": oracle, "space": WEIGHTING | {"width": SPACE["width"]}}]
    settings = {"random": {"trials": 2000}, "selection": {"indices": [], "labels": []}}
    result = evaluate(X, y, methods, bayes={"seeds": 0}, **settings)
    assert list(result.curves.eom[:3]) == pytest.approx(1 - (2 / 3) ** np.arange(1, 4), abs=0.08)
    assert calls.count("flat") == 1
    assert result.importance.set_index("parameters").share["weighting"] > 0.99


def test_a_condition_may_name_a_choice_that_a_built_in_method_brings():
    space = {"n_clusters": {"int": [3, 4], "when": {"linkage": "ward"}}}
    result = evaluate(
        *load_iris(return_X_y=True), [{"name": "hac", "space": space}], bayes={"seeds": 0}
    )
    assert sorted(result.trials.n_clusters) == [2] * 6 + [3, 4]


@pytest.mark.parametrize(
    ("when", "words"),
    [
        ({"weighting": "gausian"}, "did you mean 'gaussian'"),
        ({"cut": 1}, "'cut' to be a choice"),
        ("gaussian", "write when: "),
    ],
)
def test_a_condition_that_cannot_hold_is_refused(when, words):
    with pytest.raises(InputError, match=f"width: .*{words}"):
        parse_space(SPACE | {"width": {"float": [0, 1], "when": when}})
