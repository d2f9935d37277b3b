import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_wine, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

import clustune
from clustune.cli.quick import write_study
from clustune.config.loading import load_study
from clustune.errors import STUDY
from clustune.experiment.checks import check_study

QUICK = {"random": {"trials": 12}, "bayes": {"seeds": 0}}


def test_the_notebook_and_the_command_agree_on_two_moons(project):
    X, y = make_moons(300, noise=0.05, random_state=0)
    pd.DataFrame(X, columns=["a", "b"]).assign(y=y).to_csv(project.folder / "test.csv", index=False)
    output = project.call("evaluate", "test.csv", "--label", "y", "--trials", 12)
    methods = ["mbkm", "hac", "birch", "dbscan", "hdbscan"]
    result = clustune.evaluate(X, y, methods, name="test", portfolio={"tries": 10}, **QUICK)
    for name in ("trials", "selection"):
        table = project.table(name)
        pd.testing.assert_frame_equal(table, getattr(result, name)[table.columns])
    assert adjusted_rand_score(y, result.clusters) == 1
    assert list(result.clusters) == list(pd.read_csv(project.results / "clusters.csv").cluster)
    untimed = [line for line in result.verdict.splitlines() if not line.startswith("In seconds")]
    assert all(line in " ".join(output.split()) for line in untimed)
    assert result.verdict.startswith(f"Use {result.verdict.method}")


def test_clusters_follow_the_frames_index_and_the_verdicts_setting():
    wines = load_wine(as_frame=True).frame.rename(index="wine {}".format)
    X, steps = wines.drop(columns="target"), [{"subsample": 90}]
    result = clustune.evaluate(X, wines.target, ["hac"], preprocess=steps, **QUICK)
    sampled = X.loc[result.clusters.index]
    again = clustune.prepare("hac", sampled, "library").cluster(**result.verdict.params)
    assert (len(again), adjusted_rand_score(again, result.clusters)) == (90, 1)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame, csr_array])
def test_gaps_take_their_columns_median(form):
    X, y = load_wine(return_X_y=True)
    X[::7, 0] = X[3, 5] = np.nan
    with pytest.warns(UserWarning, match="imputed 27 values"):
        holed = clustune.evaluate(form(X), y, ["hac-gold"], **QUICK)
    filled = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)
    expected = clustune.evaluate(filled, y, ["hac-gold"], **QUICK)
    assert list(holed.trials.partition) == list(expected.trials.partition)


def test_gaps_that_no_median_fills_are_refused():
    with pytest.raises(clustune.InputError, match=r"X\[:, 1\] holds no value"):
        clustune.evaluate([[1, np.nan], [2, np.nan], [4, np.nan]])
    distances = {"name": "dbscan", "fixed": {"metric": "precomputed"}}
    with pytest.raises(clustune.InputError, match="a median is no distance"):
        clustune.evaluate([[0, 1, np.nan], [1, 0, 2], [3, 2, 0]], None, [distances], preprocess=[])


@pytest.mark.parametrize(
    "options, rows, note",
    [({}, 178, "imputed 26 values"), ({"missing": "drop"}, 152, "dropped 26")],
)
def test_the_command_fills_gaps_unless_told_to_drop_them(
    tmp_path, monkeypatch, options, rows, note
):
    monkeypatch.chdir(tmp_path)
    wines = load_wine(as_frame=True).frame
    wines.loc[::7, "alcohol"] = np.nan
    wines.to_csv(path := tmp_path / "wines.csv", index=False)
    study = load_study([write_study(path, 5, {"label": "target", **options}, STUDY)])
    said = next(check_study(study, [], lambda dataset, facts: None))
    assert f"{rows} rows" in said and note in said


def test_few_labels_or_none():
    X, y = make_blobs(200, 6, random_state=0)
    few = np.where(np.arange(200) < 30, y, np.nan)
    with pytest.raises(clustune.InputError, match=r"y\[30\] is missing"):
        clustune.evaluate(X, few)
    for known, words in ((few, "Only the labelled rows"), (None, "no measure of accuracy")):
        settings = QUICK | {"random": {"trials": 60}, "partial_labels": True}
        result = clustune.evaluate(X, known, ["hac"], **settings)
        assert words in result.verdict
        assert adjusted_rand_score(y, result.clusters) > 0.95


def test_limits_and_selection_are_honoured(tmp_path):
    (plugin := tmp_path / "slow.py").write_text(
        "import time, numpy\n"
        "def f(X, how):\n"
        "    kept = numpy.ones(10**8 * (how == 'hog'))\n"
        "    time.sleep(60 * (how != 'fine'))\n"
        "    return X[:, 0] > 0\n"
    )
    space = {"how": {"choice": ["fine", "hang", "hog"]}}
    result = clustune.evaluate(
        *load_wine(return_X_y=True),
        [{"name": "slow", "algorithm": f"{plugin}:f", "space": space}],
        limits={"seconds": 3, "memory_mb": 200},
        selection={"indices": ["silhouette"], "labels": [7]},
        **QUICK,
    )
    assert list(result.trials.sort_values("params").status) == ["ok", "timeout", "memory"]
    assert set(result.selection.selector) == {"silhouette", "labels:7"}
