import json

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_wine

from clustune import evaluate
from clustune.algorithms import BUILT_IN
from clustune.experiment.portfolio import portfolio_of
from clustune.search.relative import Ruler

X = np.random.default_rng(0).normal(size=(300, 4))


@given(st.floats(0, 1), st.integers(2, 100), st.sampled_from(["cosine", "euclidean"]))
def test_a_relative_radius_is_the_share_of_core_points(share, points, metric):
    ruler = Ruler(X, metric)
    setting = ruler.absolute({"eps": share, "min_samples": points})
    cores = DBSCAN(**setting, metric=metric).fit(X).core_sample_indices_
    assert len(cores) / len(X) == pytest.approx(share, abs=0.02)
    assert ruler.relative(setting)["eps"] == pytest.approx(len(cores) / len(X))


def test_a_relative_threshold_follows_the_scale_of_the_data():
    small, large = (Ruler(k * X, "euclidean").absolute({"threshold": 0.5}) for k in (1, 7))
    assert large["threshold"] == pytest.approx(7 * small["threshold"])


def test_every_method_has_a_list_that_sets_its_whole_space():
    for method in BUILT_IN.values():
        listed = portfolio_of(method)
        assert len(listed) >= 7
        assert all(setting.keys() == method.space.keys() for setting in listed)


def test_a_portfolio_keeps_to_the_methods_space_and_its_curve_is_the_running_best():
    narrow = {
        "name": "dbscan",
        "space": {"eps": {"float": [0.2, 0.3]}},
        "fixed": {"min_samples": 9},
    }
    linkages = {"name": "hac", "space": {"linkage": {"choice": ["single", "median"]}}}
    unset = {"name": "hdbscan", "space": {"min_samples": {"choice": [None]}}}
    odd = {"name": "odd", "algorithm": "hdbscan", "fixed": {"metric": "infinity"}}
    result = evaluate(
        *load_wine(return_X_y=True),
        methods=[narrow, linkages, "mbkm-gold", unset, odd],
        random={"trials": 5},
        bayes={"seeds": 0},
        portfolio={"tries": 5},
    )
    tried = dict(list(result.trials.query("search == 'portfolio'").groupby("method")))
    for setting in map(json.loads, tried["dbscan"].params):
        assert 0.2 <= setting["eps"] <= 0.3
        assert setting["min_samples"] == 9
    assert {json.loads(text)["linkage"] for text in tried["hac"].params} <= {"single", "median"}
    assert len(tried["mbkm-gold"]) == 5
    assert "odd" not in tried
    for method, rows in tried.items():
        assert rows.params.is_unique
        assert (rows.status == "ok").all()
        curve = result.curves[
            (result.curves.search == "portfolio") & (result.curves.method == method)
        ]
        assert list(curve.eom) == list(rows.score.cummax())


def test_a_list_is_greedy_over_families_and_blind_to_the_one_left_out(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "reproduction")
    from learn import greedy

    names = ["kc1", "pc3", "wdbc", "vowel"]
    candidates = pd.DataFrame({"dataset": names, "setting": [{"from": name} for name in names]})
    # Rows are datasets and columns candidates. kc1 and pc3 are one family, and so count once.
    scores = [[0.7, 0.5, 0, 0], [0.7, 0.5, 0, 0], [0, 0, 0.85, 0.7], [0, 0.3, 0, 0.2]]
    predicted = pd.DataFrame(scores, names)

    def order(**fold):
        return [setting["from"] for setting in greedy(candidates, predicted, **fold)]

    assert order() == ["vowel", "kc1", "wdbc", "pc3"]
    assert order(without="kc/pc") == ["vowel", "wdbc"]
    assert order(without="vowel") == ["wdbc", "kc1", "pc3"]
