import json
from itertools import islice

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from clustune import evaluate, prepare
from clustune.core.plugin_source import plugin_identity
from clustune.core.space import Sizes, parse_space
from clustune.search.draws import draws
from clustune.search.strategies import Bayesian

X, y = load_iris(return_X_y=True)
FINITE = parse_space({"a": {"int": [1, 4]}, "b": {"choice": ["x", None, 3]}, "c": {"int": [2, 2]}})


def test_draws_follow_their_distributions():
    space = parse_space({"a": {"int": [2, 5]}, "b": {"float": [1e-4, 1], "log": True}})
    settings = list(islice(draws(space, 0), 4000))
    assert stats.chisquare(np.bincount([s["a"] for s in settings])[2:]).pvalue > 0.01
    assert stats.kstest([np.log10(s["b"]) for s in settings], "uniform", (-4, 4)).pvalue > 0.01


def test_a_finite_space_is_drawn_once_through_in_an_order_of_its_stream():
    settings = list(draws(FINITE, 0, "iris"))
    assert len(settings) == len({json.dumps(s) for s in settings}) == 12
    assert settings == list(draws(FINITE, 0, "iris")) != list(draws(FINITE, 0, "wine"))


@pytest.mark.parametrize("n, root", [(100, 10), (101, 11), (569, 24)])
def test_sqrt_n_rounds_up(n, root):
    assert Sizes(n, 2).resolve("sqrt_n") == root


def tried(space, objective, initial, steps):
    seen, strategy = [], Bayesian(space, initial, steps, 0, "lean")
    for setting in iter(strategy.ask, None):
        seen.append(setting)
        strategy.tell(setting, objective(setting))
    return seen


def test_bayes_never_repeats_and_stops_when_exhausted():
    seen = tried(FINITE, lambda p: p["a"], 3, 20)
    assert len(seen) == len({json.dumps(params) for params in seen}) == 12


def test_bayes_finds_a_peak_and_a_longer_run_extends_a_shorter():
    space = parse_space({"x": {"float": [0, 1]}, "y": {"float": [0, 1]}})

    def objective(params):
        return -10 * np.hypot(params["x"] - 0.3, params["y"] - 0.8) ** 2

    seen = tried(space, objective, 5, 12)
    assert max(map(objective, seen)) > -0.02
    assert tried(space, objective, 5, 3) == seen[:8]


def test_an_estimator_plugin_scores_as_the_plain_call():
    gmm = {
        "name": "gmm",
        "algorithm": "sklearn.mixture:GaussianMixture",
        "space": {"n_components": {"int": [2, "sqrt_n"]}},
        "fixed": {"max_iter": 20},
    }
    result = evaluate(X, y, [gmm], preprocess=[], random={"trials": 4}, bayes={"seeds": 0})
    assert len(result.trials) == 4
    for trial in result.trials.itertuples():
        model = GaussianMixture(**json.loads(trial.params), random_state=trial.random_state)
        assert trial.score == pytest.approx(adjusted_rand_score(y, model.fit_predict(X)))
    assert list(result.plot().axes[0].lines[0].get_ydata()) == list(result.curves.eom)


def test_failures_spend_a_try_at_the_floor_and_the_search_goes_on(tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(
        "def split(X, at):\n"
        "    if at < 0.3: raise RuntimeError('too low')\n"
        "    return [0] * len(X) if at > 0.7 else X[:, 0] > 0\n"
        "def metric(y, labels): return 0.5 if labels.any() else float('nan')\n"
    )
    trials = evaluate(
        X,
        y,
        [{"name": "split", "algorithm": f"{plugin}:split", "space": {"at": {"float": [0, 1]}}}],
        metric={"function": f"{plugin}:metric", "floor": -2},
        random={"trials": 20},
        bayes={"seeds": 1, "initial": 4, "steps": 3},
    ).trials
    assert len(trials) == 27
    assert set(zip(trials.status, trials.score, trials.error.fillna(""), strict=True)) == {
        ("ok", 0.5, ""),
        ("error", -2, "RuntimeError: too low"),
        ("metric_error", -2, "ValueError: the metric returned nan"),
    }


def test_an_edit_to_a_plugin_or_its_package_is_seen(tmp_path):
    plugin, package = tmp_path / "edited.py", tmp_path / "helpers"
    for label in (0, 1):
        plugin.write_text(f"def f(X): return [{label}] * len(X)")
        assert prepare(f"{plugin}:f", X).cluster()[0] == label
    package.mkdir()
    for file in ("__init__.py", "util.py"):
        (package / file).touch()
    (tmp_path / "user.py").write_text("import helpers.util")
    before = plugin_identity(f"{tmp_path}/user.py:f")
    (package / "__init__.py").write_text("SCALE = 2")
    assert plugin_identity(f"{tmp_path}/user.py:f") != before


@pytest.mark.parametrize(
    "algorithm, fixed, clusters",
    [
        ("birch", {"threshold": np.float32(99), "n_clusters": np.int64(5)}, 1),
        ("mbkm", {"n_clusters": 9}, 3),
        ("hac", {"linkage": "centroid", "n_clusters": 2}, 1),
    ],
    ids=["one subcluster", "k near n", "inversion"],
)
def test_a_single_setting_records_its_real_cluster_count(algorithm, fixed, clusters):
    triangle = np.repeat([[0, 0], [1, 0], [0.5, 0.9]], 3 if algorithm == "mbkm" else 1, axis=0)
    method = {"name": "m", "algorithm": algorithm, "fixed": fixed}
    result = evaluate(triangle, triangle[:, 0], [method], preprocess=[], bayes={"seeds": 1})
    assert list(result.trials.status) == ["ok", "ok"]
    assert set(result.trials.n_clusters) == {clusters}
    assert json.loads(result.trials.params[0]) == fixed
    assert (result.curves.eom.nunique(), len(result.curves)) == (1, 50 + 50 + 60)
