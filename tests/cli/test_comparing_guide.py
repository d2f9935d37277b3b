"""docs/comparing.md, followed as it is written, and the verdict in its other cases."""

import json
import re
import shutil
import textwrap
from math import comb

import numpy as np
import pandas as pd
import pytest
from manual import Reader
from sklearn.cluster import AgglomerativeClustering, SpectralClustering
from sklearn.datasets import load_wine, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize, scale


def expected_best(results, t):
    """EoM by dataset and method, from the random trials and the formula in docs/statistics.md."""

    def eom(scores):
        tries = min(t, len(scores))
        weighted = sum(score * comb(i, tries - 1) for i, score in enumerate(sorted(scores)))
        return weighted / comb(len(scores), tries)

    trials = pd.read_parquet(results / "trials.parquet").query("search == 'random'")
    return trials.groupby(["dataset", "method"]).score.agg(eom).unstack()


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with its package cluster")
def test_the_guide_gives_the_right_answers(run, tmp_path, shared):
    (tmp_path / "data").symlink_to(shared / "data")
    output = Reader(run).follow("docs/comparing.md")
    check_the_verdict_on_a_file(output, tmp_path)
    check_the_comparison_of_a_plugin(output[output.index("rbf: 5 of 5") :], tmp_path)
    check_the_table_of_a_method_in_r(output[output.index("Borrowing") :], tmp_path)
    assert output.count("is ready to run") == 4


def check_the_verdict_on_a_file(output, tmp_path):
    best = expected_best(tmp_path / "results/wines", 50).loc["wines"]
    assert f"Use {best.idxmax()}: expect ARI {best.max():.3f} from the best of 50 tries" in output
    assert best.max() > 0.85  # k-means alone reaches 0.9 on the standardized wines.
    snippet = {}
    exec(textwrap.dedent(re.search(r"    import clustune.*?\n\n", output, re.S)[0]), snippet)
    clusters = pd.read_csv(tmp_path / "results/wines/clusters.csv")
    assert list(clusters.row) == list(range(1, 179))
    assert adjusted_rand_score(clusters.cluster, snippet["labels"]) == 1
    # Both are the leader's best try, by scikit-learn's score against the true cultivars.
    trials = pd.read_parquet(tmp_path / "results/wines/trials.parquet")
    labels = np.where(snippet["labels"] < 0, -1 - np.arange(178), snippet["labels"])
    assert adjusted_rand_score(load_wine().target, labels) == pytest.approx(
        trials.score[trials.method == best.idxmax()].max()
    )

    selection = pd.read_parquet(tmp_path / "results/wines/selection.parquet").query("t == 1")
    tuning = pd.read_parquet(tmp_path / "results/wines/tuning.parquet").set_index("method")
    # With one try there is nothing to select, so every selector has the mean score.
    assert list(selection.expected) == pytest.approx(list(tuning.eom_1[selection.method]), abs=0.02)
    assert {"dbcv", "labels:50"} <= set(selection.selector)


def check_the_comparison_of_a_plugin(output, tmp_path):
    assert "too few to test" in output
    results = tmp_path / "results/spectral"
    trials = pd.read_parquet(results / "trials.parquet")
    wasted = (trials.query("method == 'dbscan'").n_clusters <= 1).mean()
    assert f"dbscan: {wasted:.0%} of its tries gave one cluster" in output

    picks = pd.read_parquet(results / "selection.parquet").query("method == 'rbf' and t == 50")
    picks = picks[~picks.selector.str.startswith("labels:")].groupby("selector").expected.mean()
    advised = re.search(r"by (\w+) for [\w, ]*rbf", " ".join(output.split()))[1]
    assert picks[advised] == picks.max()

    ranks = pd.read_parquet(results / "ranks.parquet").set_index("method")
    assert set(ranks.t) == {1, 10, 50}
    for t, rows in ranks.groupby("t"):
        best = expected_best(results, t)
        rank = best.round(12).rank(axis=1, ascending=False).mean()
        assert dict(rows["rank"]) == dict(rank)
        assert dict(rows.eom) == pytest.approx(dict(best.mean()))
        line = rf"rbf &.*{best.rbf.mean():.3f}\}}?\$ & {rank.rbf:.2f}"
        assert re.search(line, (results / "comparison.tex").read_text())

    X, y = load_wine(return_X_y=True)
    X = normalize(scale(X))
    trial = trials.query("dataset == 'wine' and method == 'rbf'").iloc[0]
    model = SpectralClustering(
        **json.loads(trial.params), n_init=1, random_state=trial.random_state
    )
    assert trial.score == pytest.approx(adjusted_rand_score(y, model.fit_predict(X)))

    defaults = pd.read_parquet(results / "tuning.parquet").set_index(["dataset", "method"])
    assert defaults.default_score.notna().all()
    ward = AgglomerativeClustering().fit_predict(X)
    assert defaults.default_score["wine", "hac"] == pytest.approx(adjusted_rand_score(y, ward))


def check_the_table_of_a_method_in_r(output, tmp_path):
    assert "Borrowing 'hac' on 'wdbc' from the baseline reproduction" in output
    results = tmp_path / "results/medoids"
    assert set(pd.read_parquet(results / "trials.parquet").status) == {"ok"}
    best = expected_best(results, 10)
    assert best.shape == (11, 2)
    assert best.pam["clustbench/graves/line"] < 0.3 < 0.7 < best.pam["clustbench/graves/dense"]
    families = best.pam.groupby(lambda name: name.split("_")[0]).mean()  # ring_noisy joins ring.
    assert len(families) == 7
    assert f"{families.mean():.3f}" in (results / "comparison.tex").read_text()
    assert "clustbench" in (results / "protocol.tex").read_text()


def test_verdicts_with_few_labels_none_and_meaningless_ones(project):
    rng, (X, y) = np.random.default_rng(0), make_blobs(200, 6, random_state=0)
    labels = {"some": np.where(np.arange(200) < 30, y.astype(str), ""), "junk": rng.permutation(y)}
    entries = {}
    for name, features in {"blobs": X, "cloud": rng.normal(size=X.shape)}.items():
        pd.DataFrame(features).add_prefix("x").assign(**labels).to_csv(
            project.folder / f"{name}.csv"
        )
        entries[name] = {"name": name, "path": f"{name}.csv", "drop": [*labels]}

    def verdict(name, metric, **keys):
        project.write(
            datasets=[entries[name] | keys], methods=["hac"], random={"trials": 40}, metric=metric
        )
        return " ".join(project.run("results/test/summary.txt").split())

    assert "Only the labelled rows" in verdict(
        "blobs", "ari", label="some", drop="junk", partial_labels=True
    )
    assert "Nothing beats chance" in verdict("blobs", "ari", label="junk", drop="some")
    assert re.search(
        "There are 3 clusters.* no measure of accuracy", verdict("blobs", "silhouette")
    )
    assert re.search("No real structure.* Nothing beats chance", verdict("cloud", "silhouette"))
