"""`clustune revise`, and what `cluster` and `assign` tell beyond the clusters."""

import io
import re
import shutil
import subprocess
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from conftest import PROGRAM
from customers import customers
from scipy.stats import binomtest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari
from test_start import imported_by

import clustune
from clustune.storage.bundles import read_bundle, write_bundle

HOME = Path("results/bank")
TABLE, SEGMENT = customers(200)
TABLE = TABLE.assign(bought=(SEGMENT == 1) * 1, secret="confidential")


@pytest.fixture(scope="module")
def clustered(tmp_path_factory):
    """The file is gone afterwards, since a revision must not need it."""
    folder = tmp_path_factory.mktemp("bank")
    TABLE.to_csv(folder / "bank.csv", index=False)
    command = [PROGRAM, "cluster", "bank.csv", "--describe", "bought", "--drop", "secret"]
    said = subprocess.check_output(command, cwd=folder, encoding="utf-8")
    (folder / "bank.csv").rename(folder / "moved.csv")
    return folder, said


@pytest.fixture
def said(run, clustered):
    shutil.copytree(clustered[0], ".", dirs_exist_ok=True)
    return clustered[1]


def read(name):
    return pd.read_csv(HOME / f"{name}.csv")


def contents():
    return {path.name: path.read_bytes() for path in HOME.iterdir()}


def test_described_columns_are_compared_and_dropped_ones_are_nowhere(said, run):
    clusters, profile = read("clusters"), read("profile")
    bought = TABLE.bought.groupby(clusters.cluster)
    assert list(profile.bought) == [float(f"{mean:.4g}") for mean in bought.mean()]
    low, high = binomtest(bought.sum()[1], bought.size()[1]).proportion_ci(method="wilson")
    assert list(profile.loc[1, ["bought (low)", "bought (high)"]]) == pytest.approx(
        [low, high], 1e-3
    )
    told = f"{bought.mean()[1]:.1%} ({low:.1%} to {high:.1%}; all rows {TABLE.bought.mean():.1%})"
    assert f"bought {told}" in said
    for one in profile.itertuples():
        selected = pd.read_csv("moved.csv").query(one.rule).index
        assert (clusters.cluster[selected] == one.cluster).mean() == pytest.approx(
            one.rule_precision, 1e-3
        )
    assert not any(b"confidential" in content for content in contents().values())
    TABLE.drop(columns="bought").to_csv("new.csv", index=False)
    assert len(run("assign", HOME, "new.csv").splitlines()) == 201
    assert "No cluster's share and no column has clearly shifted" in run.errors
    TABLE.assign(age=12 * TABLE.age).to_csv("months.csv", index=False)
    run("assign", HOME, "months.csv")
    assert "Warning: 'age' is about 12 times larger" in run.errors


def test_revisions_reach_the_tables_the_page_and_the_model(said, run):
    before, others = read("clusters").cluster, read("alternatives")
    run("revise", HOME, "--merge", "1,3", "--split", 0, "--rename", "3==Big, 'spenders'")
    after = read("clusters")
    assert set(after.cluster[before.isin([1, 3])]) == {1}
    assert set(after.cluster[before == 0]) == {0, 3}
    assert set(after.name[after.cluster == 1]) == {"'=Big, 'spenders'"}
    assert "Big, " in (HOME / "report.html").read_text("utf-8")
    placed = pd.read_csv(io.StringIO(run("assign", HOME, "moved.csv")))
    assert placed.drop(columns="novel").equals(after)
    assert list(clustune.load(HOME).labels_) == list(after.cluster)
    finest = read("levels").iloc[:, -1]
    run("revise", HOME, "--level", finest.name.removeprefix("level_"))
    assert list(read("clusters").cluster) == list(finest)
    run("revise", HOME, "--use", 2)
    assert list(read("clusters").cluster) == list(others.alternative_2)


def test_a_revision_draws_the_maps_that_were_kept(said, run, monkeypatch):
    def maps():
        return re.search(r'"maps":\{.*?\}', (HOME / "report.html").read_text("utf-8"))[0]

    before = maps()
    with monkeypatch.context() as patch:
        patch.delattr("clustune.picking.geometry.Cloud.layout")
        run("revise", HOME, "--rename", "0=Clerks")
    assert maps() == before

    stored = read_bundle(HOME / "rows.npz")
    del stored["maps"]
    write_bundle(HOME / "rows.npz", stored | {"format": 1})
    run("revise", HOME, "--rename", "0=Tellers")
    assert maps() == before

    write_bundle(HOME / "rows.npz", stored | {"maps": {0: np.zeros((3, 2))}})
    with pytest.raises(SystemExit, match=r"rows\.npz is damaged"):
        run("revise", HOME, "--rename", "0=Clerks")


def test_a_revision_starts_neither_numba_nor_scikit_learn(said):
    changes = ["--merge", "1,3", "--split", "0", "--rename", "2=Students"]
    assert not imported_by(Path.cwd(), "revise", HOME, *changes) & {"numba", "sklearn"}


def test_a_failure_leaves_the_old_files_whole(said, run, monkeypatch):
    before = contents()
    for options, words in [
        ([], "say what to change"),
        (["--merge", "0,9"], "no cluster 9"),
        (["--merge", "0;1"], "such as 3,5"),
        (["--merge", "0,1", "--rename", "0=P", "1=Q"], "two names"),
        (["--rename", "Students"], "a number and a name"),
        (["--labels", HOME / "to_label.csv"], "'label' is empty"),
    ]:
        with pytest.raises(SystemExit, match=words):
            run("revise", HOME, *options)

    def full(*arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr("clustune.clustering.report.files.save_model", full)
    with pytest.raises(SystemExit, match="No space"):
        run("revise", HOME, "--merge", "0,1")
    assert contents() == before


def test_filled_in_labels_guide_a_new_search_and_nobodys_work_is_lost(said, run):
    asked = read("to_label")
    assert list(asked.age) == list(TABLE.age[asked.row - 1]) and asked.label.isna().all()
    truth = np.where(SEGMENT % 2, "saver", "spender")
    asked["label"] = truth[asked.row - 1]
    asked[::-1].to_csv(HOME / "to_label.csv", index=False, sep=";", encoding="utf-8-sig")
    assert "to_label-1.csv" in run("revise", HOME, "--rename", "0=Clerks")
    run("revise", HOME, "--labels", HOME / "to_label-1.csv")
    assert (read("clusters").cluster.nunique(), ari(truth, read("clusters").cluster)) == (
        2,
        pytest.approx(1, abs=0.1),
    )
    assert "saver" in set(read("clusters").name)
    assert not set(read("to_label").row) & set(asked.row)
    asked.assign(customer_id="other").to_csv("wrong.csv", index=False)
    with pytest.raises(SystemExit, match="does not match"):
        run("revise", HOME, "--labels", "wrong.csv")
    assert "model-1.npz" in run("cluster", "moved.csv", "--name", "bank")


def test_like_keeps_numbers_and_names_and_says_what_changed(run):
    centres = 12 * np.eye(5)
    for name, sizes in {"may": [90, 70, 50, 30, 0], "june": [20, 0, 40, 60, 80]}.items():
        X, group = make_blobs(sizes, centers=centres, random_state=len(name))
        pd.DataFrame(X, columns=[*"abcde"]).to_csv(f"{name}.csv", index=False)
    run("cluster", "may.csv")
    run("revise", "results/may", "--rename", "3=Few")
    said = run("cluster", "june.csv", "--like", "results/may")
    june = pd.read_csv("results/june/clusters.csv")
    assert list(june.cluster) == list(group) and set(june.name[group == 3]) == {"Few"}
    assert re.search(r"Cluster 4 \(.*\) is new\.\nCluster 1 \(.*\) is gone", said)
    for options in (["--use", 1], ["--use", 0], ["--level", 0]):
        run("revise", "results/june", *options)
    counts = list(pd.read_csv("results/june/levels.csv").nunique()[1:])
    run("revise", "results/june", "--level", counts.index(4))
    assert pd.read_csv("results/june/clusters.csv").equals(june)
    run("revise", "results/june", "--merge", "0,2")
    assert set(pd.read_csv("results/june/clusters.csv").cluster) == {0, 3, 4}


def test_like_says_where_the_sides_of_a_split_went(said, run):
    run("revise", HOME, "--split", 0, "--rename", "0=Left")
    run("revise", HOME, "--rename", "4=Right")
    said = run("cluster", "moved.csv", "--drop", "secret", "bought", "--like", HOME)
    whole = pd.read_csv("results/moved/clusters.csv").cluster[read("clusters").cluster == 4].mode()
    assert f"Cluster 4 (Right) has joined cluster {whole[0]} (" in said and "gone" not in said


def test_one_column_that_explains_all_is_named_first(run):
    random, group = np.random.default_rng(0), np.arange(150) % 3
    table = pd.DataFrame({"spend": 20 * group + random.normal(size=150)})
    table.assign(a=random.normal(size=150), b=random.normal(size=150)).to_csv("a.csv", index=False)
    assert "One column, 'spend'" in run("cluster", "a.csv", "--clusters", 3).splitlines()[1]


def test_cells_are_described_by_their_obs_and_revised(run):
    kind = np.arange(60) % 3
    counts = np.random.default_rng(0).poisson(np.where(np.arange(150) % 3 == kind[:, None], 2, 0.1))
    obs = pd.DataFrame({"donor": np.array([*"xyz"])[kind]}, [f"c{n}" for n in range(60)])
    anndata.AnnData(counts.astype("f"), obs).write_h5ad("blood.h5ad")
    run("cluster", "blood.h5ad", "--describe", "donor")
    assert "donor: z 100%" in run("revise", "results/blood", "--rename", "0=T cells")


def test_any_column_may_be_described_and_the_model_quotes_none(run):
    X, group = make_blobs(60, 2, random_state=1)
    table = pd.DataFrame({"level_0": [f"u{n}" for n in range(60)], "a": X[:, 0], "b": X[:, 1]})
    table["vector"], table["kind"] = list(X + 0.5), np.array(["secret", "Secret", "x"])[group]
    table.to_parquet("bank.parquet")
    run("cluster", "bank.parquet", "--label", "kind", "--describe", "level_0", "vector", "kind")
    before = read("profile")
    assert list(before["vector.0"]) == pytest.approx(before.a + 0.5, abs=0.01)
    assert list(read("levels").iloc[:, 1]) == list(table.level_0)
    assert b"differ only" not in (HOME / "model.npz").read_bytes()
    assert "differ only" in run("revise", HOME, "--use", 0) and read("profile").equals(before)
    with pytest.raises(SystemExit, match="another kind of file"):
        run("assign", HOME / "rows.npz", "bank.parquet")
