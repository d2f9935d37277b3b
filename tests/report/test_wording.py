"""The words and code that the page, summary.txt and `evaluate` share."""

import pytest
from sklearn.datasets import load_wine

import clustune
from clustune.algorithms import BUILT_IN
from clustune.core.findings import Assessment, Ease, Pick
from clustune.experiment.labelling import distinct
from clustune.report.snippet import snippet


def test_evaluate_gives_the_interval_and_the_warning_with_the_number():
    X, y = load_wine(return_X_y=True)
    result = clustune.evaluate(X, y, ["mbkm"], random={"trials": 8}, bayes={"seeds": 0})
    end = result.curves.query("t == 8").iloc[0]
    headline, warning, *_ = result.verdict.splitlines()
    assert f"{end.eom:.3f}" in headline
    assert f"95% interval {end.low:.3f} to {end.high:.3f}" in headline
    assert warning.startswith("The trials are too few for 8 tries: past 1 try,")


@pytest.mark.parametrize("facts", [{}, {"nonzero": 5}])
def test_code_with_relative_paths_says_where_to_run_it(facts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = Assessment("d", "hac", Ease(0, 1, 0, 1, 1, 1, 1, 0, [], {}), Pick({}, 1))
    source = {"reading": None, "steps": [], "matrix": "results/matrix.npz"} | facts
    methods = {"hac": BUILT_IN["hac"]}
    published = snippet(found, methods, source, relative_paths=True)
    assert "# Run this in the folder" in published
    assert str(tmp_path) not in published
    full_path = repr(str(tmp_path / "results/matrix.npz"))
    assert full_path in snippet(found, methods, source, relative_paths=False)


def test_things_that_share_a_label_stay_apart():
    assert distinct({"a": "X", "b": "X", "c": "Y"}) == {"a": "X (a)", "b": "X (b)", "c": "Y"}
