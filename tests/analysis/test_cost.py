import math
import subprocess
import sys
import time
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustune import evaluate, expected_max
from clustune.analysis.cost import cost_curve
from clustune.core.costs import charge, measured, metered
from clustune.core.plugins import load

SCALE = (0.0, 1.0)


def search(tries, budget):
    """Run (score, seconds, shared) tries until the clock passes the budget."""
    clock, paid, best = 0.0, set(), None
    for score, seconds, shared in tries:
        clock += seconds + sum(price for name, price in shared.items() if name not in paid)
        paid |= shared.keys()
        if clock > budget:
            break
        best = score if best is None else max(best, score)
    return best or 0.0


def curve_of(tries, max_t, settings=math.inf):
    scores, seconds, shared = zip(*tries, strict=True)
    return cost_curve(np.array(scores), np.array(seconds), list(shared), SCALE, max_t, settings)


def draw(random):
    """Dearer tries score better, and each rests on a graph and one of three embeddings."""
    kind, effort = random.integers(3), random.random()
    score = 0.2 * kind + 0.4 * effort * random.random()
    return score, 0.05 + effort, {"graph": 2.0, f"embedding {kind}": 1.0 + 3 * kind}


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_it_is_the_mean_over_all_orders(seed):
    random = np.random.default_rng(seed)
    tries = [draw(random) for _ in range(5)]
    curve = curve_of(tries, 5, settings=5)
    expected = [np.mean([search(o, s) for o in permutations(tries)]) for s in curve["seconds"]]
    assert list(curve["eom"]) == pytest.approx(expected, abs=0.02)
    assert list(curve["low"]) == list(curve["high"])


def test_at_one_second_a_try_it_is_eom():
    scores = np.random.default_rng(0).random(100)
    curve = curve_of([(score, 1.0, {}) for score in scores], 20)
    assert list(curve["eom"]) == pytest.approx(
        list(expected_max(scores, curve["seconds"].astype(int))), abs=0.02
    )


def test_it_is_unbiased_for_new_searches_and_its_band_covers():
    random = np.random.default_rng(0)
    budgets = 10 ** (np.array([6, 8, 10]) / 8)
    truth = np.mean(
        [[search(iter(lambda: draw(random), 0), s) for s in budgets] for _ in range(4000)], axis=0
    )
    curves = [curve_of([draw(random) for _ in range(80)], 20) for _ in range(40)]
    eom, low, high = (
        np.array([np.interp(budgets, c["seconds"], c[name]) for c in curves])
        for name in ("eom", "low", "high")
    )
    assert eom.mean(axis=0) == pytest.approx(truth, abs=0.012)
    assert ((low <= truth) & (truth <= high)).mean() > 0.9


def test_the_band_allows_for_a_try_that_is_faster_than_any_seen():
    curve = curve_of([(0.5, 1.1, {})] * 50, 10)
    assert (curve["seconds"][0], curve["eom"][0]) == (1, 0)
    assert curve["high"][0] > 0


def test_a_bill_keeps_its_own_time_apart_from_shared_work():
    with metered() as bill:
        charge(*measured("outer", lambda: charge(*measured("inner", lambda: time.sleep(0.2)))))
    assert bill.shared["inner"] >= 0.2 > bill.seconds + bill.shared["outer"]


def test_importing_a_plugins_file_is_never_charged(tmp_path):
    (plugin := tmp_path / "slow.py").write_text("import time\ntime.sleep(0.5)\ncluster = len")
    with metered() as bill:
        assert load(f"{plugin}:cluster") is len
    assert bill.seconds < 0.25


# Under this clock, only importing takes time: a second for each module.
FIRST_TRIALS = """
import sys
from types import SimpleNamespace
import numpy as np
import clustune
from clustune.core import costs

costs.time = SimpleNamespace(perf_counter=lambda: len(sys.modules))
X = np.random.default_rng(0).normal(size=(60, 4))
for method in ["hac", "dbscan", "birch", "mbkm", "hdbscan", "kmeans", "gmm", "spectral", "leiden"]:
    for engine in ("fast", "library"):
        prepared = clustune.prepare(method, X, engine=engine, steps=["pca"])
        with costs.metered() as bill:
            prepared.cluster()
        print(method, engine, bill.seconds + sum(bill.shared.values()))
"""


def test_importing_a_built_ins_library_is_never_charged():
    bills = subprocess.check_output([sys.executable, "-c", FIRST_TRIALS], text=True).splitlines()
    assert len(bills) == 18
    assert [bill for bill in bills if not bill.endswith(" 0.0")] == []


def test_compiling_is_never_charged():
    from numba import njit

    spent = []

    def compiles(X):
        start = time.perf_counter()
        njit(lambda rows: np.argsort(rows[:, 0]))(X)
        spent.append(time.perf_counter() - start)
        return X[:, 0] > 0

    X = np.random.default_rng(0).normal(size=(30, 4))
    budget = {"random": {"trials": 1}, "bayes": {"seeds": 0}, "selection": {"indices": []}}
    assert evaluate(X, X[:, 0] > 0, [compiles], **budget).trials.seconds[0] < spent[0] / 4
