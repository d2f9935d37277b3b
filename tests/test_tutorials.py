"""The tutorials, run as they are written, and the verdict in its other cases."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score


def follow(page, folder):
    """Save each block that the page says to save, run its commands, and return their output."""
    text, output = (ROOT / "docs" / page).read_text(), ""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for name, language, code in re.findall(r"(?:as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", text, re.S):
        if language == "sh":
            output += subprocess.check_output(["bash", "-ec", code], cwd=folder, env=env, text=True)
        else:
            (folder / name).write_text(code)
    return output


def test_from_a_csv_to_a_verdict_whose_snippet_gives_the_clusters(tmp_path):
    output = follow("tutorial-file.md", tmp_path)
    assert re.search(r"Use \w+: expect ARI 0\.[789]", output)
    snippet = {}
    exec(textwrap.dedent(re.search(r"    import clustune.*?\n\n", output, re.S)[0]), snippet)
    clusters = pd.read_csv(tmp_path / "results/wines/clusters.csv")
    assert list(clusters.row) == list(range(1, 179))
    assert adjusted_rand_score(clusters.cluster, snippet["labels"]) == 1

    selection = pd.read_parquet(tmp_path / "results/wines/selection.parquet").query("t == 1")
    tuning = pd.read_parquet(tmp_path / "results/wines/tuning.parquet").set_index("method")
    # With one try there is nothing to select, so every selector has the mean score.
    assert list(selection.expected) == pytest.approx(list(tuning.eom_1[selection.method]), abs=0.02)
    assert {"dbcv", "labels:50"} <= set(selection.selector)


def test_from_a_plugin_to_a_comparison(tmp_path):
    output = follow("tutorial-algorithm.md", tmp_path)
    assert "too few to test" in output
    assert re.search(r"dbscan: \d+% of its tries gave one cluster", output)
    assert re.search(r"pick a try by \w+ for [^.]*spectral", output)
    results = tmp_path / "results/spectral"
    assert "spectral &" in (results / "comparison.tex").read_text()
    assert list(pd.read_parquet(results / "ranks.parquet").groupby("t")["rank"].sum()) == [6] * 3
    assert pd.read_parquet(results / "tuning.parquet").default_score.notna().all()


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
        "Try hac, with 3 clusters.* no measure of accuracy", verdict("blobs", "silhouette")
    )
    assert "Nothing beats chance" in verdict("cloud", "silhouette")
