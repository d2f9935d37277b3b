"""Results that travel: drawn again from their tables, and borrowed by another study."""

import json
import re
import shutil
import zlib
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from conftest import COUNTING, ROOT, Project, split
from matplotlib.image import imread
from sklearn.datasets import load_wine

from clustune.config.loading import load_study
from clustune.core.sameness import difference, sketch
from clustune.errors import InputError
from clustune.experiment.layout import comparison_layout, method_styles
from clustune.storage.folders import read_provenance
from clustune.workflow.plan import Plan

STUDY = {
    "datasets": [{"name": "wines", "path": "wines.csv", "label": "target"}],
    "bayes": {"seeds": 1, "initial": 3, "steps": 2},
}


def with_wines(folder):
    project = Project(folder)
    load_wine(as_frame=True).frame.to_csv(folder / "wines.csv", index=False)
    return project


def test_published_paths_are_relative_for_a_file_linked_from_elsewhere(tmp_path):
    project = with_wines(tmp_path / "project")
    (project.folder / "wines.csv").rename(tmp_path / "wines.csv")
    (project.folder / "wines.csv").symlink_to(tmp_path / "wines.csv")
    project.write(**STUDY, methods=["hac", split()], relative_paths=True).tables_only()
    provenance = (project.results / "provenance.json").read_text()
    assert '"../wines.csv"' in provenance
    assert str(tmp_path) not in provenance


def test_a_new_method_joins_published_trials_of_the_same_data_only(tmp_path):
    first = with_wines(tmp_path / "first").write(
        **STUDY, methods=["dbscan", "hac"], relative_paths=True
    )
    first.tables_only()
    assert str(tmp_path) not in (first.results / "provenance.json").read_text()

    second = with_wines(tmp_path / "second")
    output = second.write(
        **STUDY, methods=["dbscan", "hac", split()], baseline=str(first.results)
    ).run("results/test/summary.txt", "results/test/ranks.parquet")
    assert "Trials of 'dbscan', 'hac' come from the baseline" in output
    best = first.table("trials").query("method == 'hac' and search == 'random'").score.max()
    assert f"Use hac: expect ARI {best:.3f} from the best of 8 tries" in output
    assert len(list((second.folder / "results/.store/journals").iterdir())) == 1
    for name in ("trials", "curves", "importance"):
        borrowed = second.table(name).query("method != 'split'").reset_index(drop=True)
        pd.testing.assert_frame_equal(borrowed, first.table(name))
    scores = second.table("trials").query("search == 'random'").groupby("method").score
    ranks = second.table("ranks").pivot(index="method", columns="t", values="rank")
    assert set(ranks.index) == {"dbscan", "hac", "split"}
    assert dict(ranks[1]) == dict(scores.mean().rank(ascending=False))
    assert dict(ranks[8]) == dict(scores.max().rank(ascending=False))

    wines = second.folder / "wines.csv"
    wines.write_text(wines.read_text().replace("14.23", "14.24", 1))
    for verb in ("check", "run"):
        assert "its features have another checksum" in second.call(verb, second.study, ok=False)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"metric": "pairwise_f1"}, "it ran with metric: ari"),
        ({"preprocess": ["standardize"]}, "it ran with preprocess"),
        ({"bayes": {"seeds": 1, "steps": 5}}, "it ran with bayes.steps: 50"),
        ({"random": {"trials": 999, "max_t": 999}}, "set random.max_t"),
        ({"datasets": ["iris"]}, "it has none of this study's methods"),
        ({"baseline": "."}, "lacks provenance.json"),
    ],
)
def test_an_unlike_baseline_is_refused_before_any_work(project, changes, message):
    project.defaults |= {"datasets": ["wdbc"], "baseline": str(ROOT / "results/reproduction")}
    with pytest.raises(InputError, match=message):
        Plan(load_study([project.write(**changes).study]))


def test_what_is_borrowed_is_said_and_why_the_rest_is_not(project):
    methods = ["hac", "kmeans", "gmm", {"name": "dbscan", "fixed": {"eps": 0.1}}, split()]
    today = str(ROOT / "results/today")
    steps = ["standardize", "unit_norm", {"subsample": 3200}]
    project.write(datasets=["wdbc", "iris"], methods=methods, preprocess=steps, baseline=today)
    lines = Plan(load_study([project.study])).baselines.notice()
    assert lines == [
        "Borrowing 'hac', 'kmeans' on 'wdbc' from the baseline today",
        "Not borrowing 'dbscan': the baseline's has space.eps: "
        '{"float":[0.001,0.999]}, and this one none',
        "Not borrowing 'gmm': the baseline's has steps: 'pca', and this one none",
        "Not borrowing 'hac', 'kmeans' on 'iris': the baseline has no dataset of that name",
        "Not borrowing 'split': the baseline has no method of that name",
    ]
    for said in (project.call("check", project.study), project.run("-n")):
        assert "\n".join(lines) in said


def test_a_plugin_is_borrowed_wherever_it_lies_but_not_once_edited(tmp_path):
    first = Project(tmp_path / "first").write(methods=[split()])
    first.tables_only()
    second = Project(tmp_path / "second").write(methods=[split()], baseline=str(first.results))
    assert not Plan(load_study([second.study])).batches
    (second.folder / "counting.py").write_text(COUNTING.replace(">", "<"))
    with pytest.raises(InputError, match="none of this study's methods"):
        Plan(load_study([second.study]))


def test_methods_travel_by_name_from_several_baselines_with_all_their_trials(tmp_path):
    theirs = Project(tmp_path / "theirs")
    theirs.write(methods=[split("genie")], datasets=["wdbc"], random={"trials": 12})
    theirs.run("results/test/summary.txt")
    (theirs.folder / "counting.py").unlink()

    ours = Project(tmp_path / "ours")
    ours.defaults |= {
        "baseline": [str(ROOT / "results/reproduction"), str(theirs.results)],
        "datasets": ["wdbc"],
        "methods": ["genie", "dbscan"],
        "preprocess": ["standardize", "unit_norm", {"subsample": 569}],  # all its rows
    }
    said = ours.write().run("results/test/summary.txt")
    assert "Borrowing 'genie' from the baseline test" in said and "were timed there" in said
    assert not (ours.folder / "results/.store/journals").exists()
    assert dict(ours.table("trials").method.value_counts()) == {"dbscan": 250, "genie": 12}
    published = Project(tmp_path / "published")
    published.results = ROOT / "results/reproduction"
    for name, column in (("curves", "eom"), ("selection", "expected"), ("cost_curves", "eom")):
        for lender, method in ((theirs, "genie"), (published, "dbscan")):
            rows = f"dataset == 'wdbc' and method == '{method}'"
            rows += " and t <= 8" * (name != "cost_curves")
            rows += " and search == 'random'" * (name == "curves")
            there, here = (list(p.table(name).query(rows)[column]) for p in (lender, ours))
            if name == "cost_curves":  # It ends at 8 tries, not at 12 or 50.
                assert len(here) < len(there) or method == "genie"
                there = there[: len(here)]
            assert there and here == pytest.approx(there)
    assert ours.table("cost_curves").timed_elsewhere.all()

    shutil.rmtree(theirs.results)
    with chdir(ours.folder):  # `redraw` needs no baseline.
        assert load_study([ours.study], inputs_needed=False).methods[0].is_lent
    again = Project(tmp_path / "again")
    again.defaults |= {"baseline": str(ours.results), "datasets": ["wdbc"], "methods": ["genie"]}
    assert Plan(load_study([again.write().study])).loans
    for changes, message in (
        ({"datasets": ["wdbc", "iris"]}, "'genie' has no code here.* on 'iris'"),
        ({"methods": ["genei"]}, "did you mean 'genie'"),
        ({"preprocess": ["standardize", "unit_norm", {"subsample": 568}]}, "ran with preprocess"),
    ):
        with pytest.raises(InputError, match=message):
            Plan(load_study([again.write(**changes).study]))


def test_embeddings_may_differ_by_rounding_but_not_by_a_text():
    random = np.random.default_rng(0)
    X = random.normal(size=(5000, 384)) / 20

    def facts(matrix):
        same = {"rows": 5000, "features": 384, "labels_checksum": "a"}
        return same | {"features_checksum": hash(matrix.tobytes()), "sketch": sketch(matrix)}

    rounded = facts(X + 1e-6 * random.normal(size=X.shape))
    assert difference(rounded, facts(X), embedded=True) is None
    assert "features have" in difference(rounded, facts(X), embedded=False)
    assert "features have" in difference(facts(np.r_[X[:-1], X[:1]]), facts(X), embedded=True)


def points(pdf):
    """The coordinates of every line in a PDF."""
    streams = re.findall(rb"/FlateDecode[^>]*>>\nstream\n(.*?)\nendstream", pdf.read_bytes(), re.S)
    drawing = b"\n".join(map(zlib.decompress, streams))
    return np.array(re.findall(rb"([-\d.]+) ([-\d.]+) l\b", drawing), float)


def test_the_published_figures_are_drawn_again_without_data(project):
    published, folder = ROOT / "results/reproduction", project.folder / "results/reproduction"
    folder.mkdir(parents=True)
    for name in ("curves", "importance", "selection"):
        shutil.copy(published / f"{name}.parquet", folder)
    shutil.copy(ROOT / "studies/reproduction.yaml", project.study)
    project.call("redraw", project.study)
    assert (folder / "table2.md").read_text() == (published / "table2.md").read_text()
    for name in ("figure1", "figure2", "figure3", "comparison", "selection"):
        drawn, expected = (points(place / f"{name}.pdf") for place in (folder, published))
        if name == "comparison":
            frames, ticks, leads, bars = 15, 3 * 5, 3 * 5 * 2, 5  # Three panels of five methods.
            assert len(expected) == frames + ticks + leads + bars
        else:
            assert len(expected) > 50
        np.testing.assert_allclose(drawn, expected, atol=0.5, err_msg=f"{name}; run `make figures`")
        drawn, expected = (imread(place / f"{name}.png") for place in (folder, published))
        assert (abs(drawn - expected) > 0.1).mean() < 1e-4, f"{name}; run `make figures`"
    assert not (project.folder / "results/.store").exists()


def test_the_published_curves_follow_from_the_published_trials():
    folder = ROOT / "results/reproduction"
    trials, curves = (pd.read_parquet(folder / f"{name}.parquet") for name in ("trials", "curves"))
    means = trials.query("search == 'random'").groupby(["dataset", "method"]).score.mean()
    first = curves.query("search == 'random' and t == 1").set_index(["dataset", "method"]).eom
    assert len(means) == 8 * len(json.loads((folder / "provenance.json").read_text())["datasets"])
    assert list(first[means.index]) == pytest.approx(list(means))


def test_beside_the_published_ranking_ones_own_method_is_the_reference(project, shared):
    lent = read_provenance(ROOT / "results/clustbench")["config"]["methods"]
    project.write(
        baseline=str(ROOT / "results/clustbench"),
        mirror=str(shared / "data/clustbench"),
        datasets=["clustbench/graves/dense"],
        methods=[*(method["name"] for method in lent), split()],
    ).run("results/test/protocol.tex")
    study = load_study([project.study])
    assert comparison_layout(study)["focal"] == "split"
    assert len({style["color"] for style in method_styles(study).values()}) == 13
    assert method_styles(study)["split"]["color"] == "#000000"
    protocol = " ".join((project.results / "protocol.tex").read_text().split())
    assert "The preprocessing was standardizing the features. We" in protocol
    assert "umap-learn" not in protocol and "ran outside" not in protocol
    assert "made 8 tries" in protocol and "budgets: up to 100 random tries." in protocol
    assert "UMAP-HDBSCAN, after umap:" in protocol
    ours, theirs = map(read_provenance, (project.results, ROOT / "results/clustbench"))
    assert ours["algorithms"].items() > theirs["algorithms"].items()


def test_why_a_method_must_run_is_said_before_that_it_cannot(project):
    baseline = str(ROOT / "results/reproduction")
    project.write(datasets=["wdbc"], methods=["hac", split(bogus=1)], baseline=baseline)
    for verb in ("check", "run"):
        said = project.call(verb, project.study, ok=False)
        assert "Not borrowing 'split': the baseline has no" in said and "'bogus'" in said


def test_related_sets_of_the_catalogue_count_once_unless_given_families(project):
    def units(*datasets):
        study = load_study([project.write(datasets=list(datasets)).study])
        return len(set(comparison_layout(study)["units"].values()))

    assert units("kc1", "pc3", "mfeat-pixel", "mfeat-zernike", "dna", "splice", "wdbc") == 4
    assert units("clustbench/graves") == 6  # three rings and three zigzags among ten
    assert units("clustbench/sipu/s1", "clustbench/sipu/s2", "clustbench/sipu/spiral") == 2
    assert units("kc1", {"name": "kc2", "family": "alone"}) == 2
    assert units("kc1", {"name": "kc2", "openml": 50}) == 2  # Only its name is the catalogue's.
