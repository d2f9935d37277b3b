"""Patterns of files, families, several labelings, and clustbench's batteries."""

import gzip
import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from clustune import InputError
from clustune.algorithms import BUILT_IN
from clustune.config.loading import load_study
from clustune.config.study import Network
from clustune.core.metric import METRICS
from clustune.data.sources.catalogue import DATASETS, SUITES
from clustune.data.sources.clustbench import clustbench_dataset
from clustune.data.sources.fetching import fetch_table
from clustune.data.sources.mirror import Mirror
from clustune.experiment.design import Design
from clustune.experiment.experiment import Experiment
from clustune.experiment.layout import comparison_layout


def study_of(project, *datasets):
    return load_study([project.write(datasets=[*datasets]).study])


def test_an_entrys_keys_hold_for_each_of_its_datasets_and_a_family_counts_once(project):
    for name in ("a/x.csv", "a/y.csv.gz", "b/x.csv", "b/[z].csv"):
        (project.folder / name).parent.mkdir(exist_ok=True)
        (project.folder / name).touch()
    study = study_of(
        project,
        {"path": "a/*.csv*", "label": "kind", "family": "first"},
        {"path": "*/x.csv", "label": "kind"},
        {"name": "odd", "path": "b/[z].csv", "label": "kind"},
        {"name": ["iris", "clustbench/graves"], "family": "second"},
    )
    names = [dataset.name for dataset in study.datasets]
    assert names == ["x", "y", "a/x", "b/x", "odd", "iris", *SUITES["clustbench/graves"]]
    assert len(set(comparison_layout(study)["units"].values())) == 5


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"path": "sets/*.csv"}, "matches no file"),
        ("clustbench/sipu/spirl", "did you mean 'clustbench/sipu/spiral'"),
        ({"name": "clustbench/sipu", "drop": "x0"}, "read as it is published; remove drop"),
        ({"name": "iris", "label": ["a", "b"]}, "columns of a file"),
        ({"path": "study.yaml", "label": ["a", "a"]}, "listed twice"),
        ({"name": "iris", "family": ["a"]}, "family: should be a valid string"),
    ],
)
def test_a_bad_entry_is_refused(project, entry, message):
    with pytest.raises(InputError, match=message):
        study_of(project, entry)


def test_the_best_of_several_labelings_counts_each_without_its_noise(project):
    X, species = make_blobs(90, centers=[[0, 0], [0, 3], [20, 0], [20, 3]], random_state=0)
    genus = np.where(np.arange(90) < 10, "", (species // 2).astype(str))
    table = pd.DataFrame(X, columns=["a", "b"]).assign(species=species, genus=genus)
    table.to_csv(project.folder / "birds.csv", index=False)
    ward = {"algorithm": "hac", "fixed": {"linkage": "ward"}, "gold": "n_clusters"}
    project.write(
        datasets=[{"path": "*.csv", "label": ["species", "genus"]}],
        methods=[{"name": "ward", "space": {"n_clusters": {"int": [2, 5]}}, **ward}],
        preprocess=[],
    )
    assert "90 rows, 2 features, 2 labelings of 4, 2 classes" in project.run(
        "results/test/summary.txt"
    )
    trials = project.table("trials")
    for trial in trials.itertuples():
        found = AgglomerativeClustering(trial.n_clusters).fit_predict(X)
        scores = adjusted_rand_score(species, found), adjusted_rand_score(genus[10:], found[10:])
        assert trial.score == pytest.approx(max(scores))
    (gold,) = trials.params[trials.method == "ward-gold"]
    assert json.loads(gold)["n_clusters"] == 2


def test_gold_hac_gives_clustbenchs_published_scores(shared):
    mirror = Mirror(str(shared / "data/clustbench"))
    published = pd.read_csv(shared / "reference/clustbench_linkages.csv")
    design = Design(BUILT_IN["hac-gold"], METRICS["ari"], 0, "fast", False)
    compared = 0
    for name, rows in published.groupby("dataset"):
        source = DATASETS[f"clustbench/{name}"]
        data = clustbench_dataset(fetch_table(source | {"copy": mirror.table(source)}, {}))
        with Experiment(name, data, design) as experiment:
            for linkage, scores in rows.groupby("linkage"):
                if scores.untied.all():
                    ours = experiment.trials.run({"linkage": linkage})["score"]
                    assert ours == pytest.approx(scores.ari.max(), abs=1e-6), (name, linkage)
                    compared += 1
    assert compared > 50


def test_a_set_comes_over_the_network_and_an_altered_one_is_refused(shared, tmp_path):
    (tmp_path / "sipu").mkdir()
    for path in (shared / "data/clustbench/sipu").glob("flame.*"):
        shutil.copyfile(path, tmp_path / "sipu" / path.name)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        fetch = partial(fetch_table, network=Network(clustbench_server=address).model_dump())
        table = fetch(DATASETS["clustbench/sipu/flame"])
        np.testing.assert_array_equal(
            table[["x0", "x1"]], np.loadtxt(tmp_path / "sipu/flame.data.gz")
        )
        Path(tmp_path, "sipu/flame.labels1.gz").write_bytes(gzip.compress(b"1\n" * 240))
        with pytest.raises(InputError, match="do not have the checksum"):
            fetch(DATASETS["clustbench/sipu/flame"])
        with pytest.raises(InputError, match=r"cannot get .*jain.data.gz .*404"):
            fetch(DATASETS["clustbench/sipu/jain"])
        server.shutdown()
