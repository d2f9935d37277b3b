from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from clustune import importance
from clustune.analysis.fanova import Tree
from clustune.core.space import Choice, Range


def shares(params, scores, space):
    return importance(params, scores, space).set_index("parameters").share


def test_ishigami_under_names_that_are_not_in_order(monkeypatch):
    # Trees need this many points to resolve the sine; two trees are then enough.
    monkeypatch.setattr("clustune.analysis.fanova.TREES", 2)
    z, a, m = np.random.default_rng(0).uniform(-np.pi, np.pi, (3, 12_000))
    scores = np.sin(z) + 7 * np.sin(a) ** 2 + 0.1 * m**4 * np.sin(z)
    space = {name: {"float": [-np.pi, np.pi]} for name in "zam"}
    found = shares(pd.DataFrame({"m": m, "z": z, "a": a}), scores, space).to_dict()
    known = {"z": 0.3139, "a": 0.4424, "m": 0, "m:z": 0.2437, "a:m": 0, "a:z": 0}
    assert found == pytest.approx(known, abs=0.06)


def test_categorical_and_log_integer():
    rng, values = np.random.default_rng(0), np.arange(1, 1025)
    mass = np.log((values + 0.5) / (values - 0.5))
    mass /= mass.sum()
    size, kind = rng.choice(values, 1500, p=mass), rng.choice(["c", "a", "b"], 1500)
    scores = np.log(size) + 3 * (kind == "a")
    of_size, of_kind = mass @ np.log(values) ** 2 - (mass @ np.log(values)) ** 2, 9 * 2 / 9
    space = {"size": {"int": [1, 1024], "log": True}, "kind": {"choice": ["c", "a", "b"]}}
    found = shares({"size": size, "kind": kind}, scores, space)
    expected = np.array([of_kind, of_size, 0]) / (of_size + of_kind)
    assert list(found) == pytest.approx(expected, abs=0.01)


def test_a_tree_is_decomposed_as_brute_force_does():
    space = {"a": Range(1, 6, integer=True), "b": Range(0, 4, integer=True), "c": Choice((0, 1, 2))}
    ranks = np.array([1, 2, 0])
    grid = np.array(
        [
            [space["a"].to_unit(a), space["b"].to_unit(b), ranks[c]]
            for a, b, c in product(range(1, 7), range(5), range(3))
        ]
    )
    rng = np.random.default_rng(0)
    model = DecisionTreeRegressor(random_state=0).fit(rng.permutation(grid)[:40], rng.random(40))
    f = model.predict(grid).reshape(6, 5, 3)
    a, b, c = f.mean((1, 2)).var(), f.mean((0, 2)).var(), f.mean((0, 1)).var()
    pairs = f.mean(2).var() - a - b, f.mean(1).var() - a - c, f.mean(0).var() - b - c
    tree = Tree(model.tree_, space, {"c": ranks})
    assert tree.shares() == pytest.approx(np.array([a, b, c, *pairs]) / f.var())


def test_a_choice_with_many_values_does_not_crowd_a_range_out_of_the_splits():
    rng, levels = np.random.default_rng(0), np.random.default_rng(1).random(30)
    kind, x = rng.integers(30, size=600), rng.random(600)
    space = {"kind": {"choice": [*range(30)]}, "x": {"float": [0, 1]}}
    found = shares({"kind": kind, "x": x}, levels[kind] + x, space)
    expected = np.array([levels.var(), 1 / 12, 0]) / (levels.var() + 1 / 12)
    assert list(found) == pytest.approx(expected, abs=0.05)


def test_a_value_never_tried_does_no_harm():
    found = shares({"kind": ["a", "c"] * 20}, [0, 1] * 20, {"kind": {"choice": ["a", "b", "c"]}})
    assert found["kind"] == pytest.approx(1)


def test_constant_scores_are_undefined():
    space = {"a": {"int": [0, 9]}, "b": {"int": [0, 9]}}
    assert list(shares({"a": range(9), "b": range(9)}, [0.1] * 9, space).isna()) == [True] * 3


def test_a_value_outside_the_space_is_named():
    with pytest.raises(ValueError, match="a = 5 lies outside"):
        importance({"a": [0, 5]}, [0, 1], {"a": {"int": [0, 1]}})
