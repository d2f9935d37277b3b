"""Methods that are commands, or that have a conda environment of their own."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

from clustune import InputError, evaluate
from clustune.algorithms import code_identity
from clustune.config.loading import load_study
from clustune.core.command_line import arguments

X, Y = load_iris(return_X_y=True)
QUICK = {"bayes": {"seeds": 0}, "selection": {"indices": [], "labels": []}, "preprocess": []}
PROGRAM = """
import os, signal, sys, time
data, clusters, how = sys.argv[1:]
labels = [int(float(row.split(",")[2]) > 2.5) for row in open(data)]
if how == "fail": sys.exit("no <luck>")
if how == "hang": time.sleep(600)
if how == "segfault": os.kill(os.getpid(), signal.SIGSEGV)
if how == "hog": held = b"x" * 10**9; time.sleep(600)
if how != "silent":
    rows = {"short": labels[:2], "header": ["x", *labels], "noise": [-1] * 150}.get(how, labels)
    open(clusters, "w").write("".join(f"{row}\\r\\n" for row in rows))
"""
COMMAND = f"{sys.executable} -S program.py {{data}} {{clusters}} {{how}}"
PAM = """
arguments <- commandArgs(trailingOnly = TRUE)
X <- read.csv(arguments[1], header = FALSE)
clusters <- cluster::pam(X, as.integer(arguments[3]), cluster.only = TRUE)
writeLines(as.character(clusters), arguments[2])
"""
OLD_SKLEARN = "channels: [conda-forge]\ndependencies: [python=3.9, scikit-learn=0.24.2, numpy<1.24]"
OLD = """
import os, sklearn
from sklearn.cluster import KMeans

def cluster(X, n_clusters, random_state=None):
    print("What it prints is no answer")
    with open("calls.txt", "a") as file:
        print(os.getpid(), sklearn.__version__, file=file)
    if n_clusters == 6: raise ValueError("six")
    return KMeans(n_clusters, random_state=random_state).fit_predict(X)
"""


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("program.py").write_text(PROGRAM)


def command(*hows, **keys):
    return {"name": "mine", "command": COMMAND, "space": {"how": {"choice": [*hows]}}} | keys


def test_a_command_has_the_limits_and_statuses_of_a_function():
    expected = {
        "fail": "error",
        "hang": "timeout",
        "segfault": "crash",
        "hog": "memory",
        **dict.fromkeys(["silent", "short", "header"], "invalid_labels"),
        **dict.fromkeys(["noise", "a b; touch owned $(touch owned) {data}"], "ok"),
    }
    limits = {"seconds": 3, "memory_mb": 300}
    trials = evaluate(X, Y, [command(*expected)], limits=limits, **QUICK).trials
    trials.index = [json.loads(params)["how"] for params in trials.params]
    assert trials.status.to_dict() == expected
    assert "no <luck>" in trials.error["fail"] and trials.noise["noise"] == 1
    assert trials.score.max() == pytest.approx(adjusted_rand_score(Y, X[:, 2] > 2.5))
    assert not Path("owned").exists()


@given(st.text())
def test_a_value_is_always_one_argument(value):
    words = arguments("run 'a b' {x} --y={y} --z={z} {{x}}", {"x": value, "y": True})
    assert words == ["run", "a b", value, "--y=true", "{x}"]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with its package cluster")
def test_pam_in_r_and_its_gold_twin():
    Path("pam.R").write_text(PAM)
    pam = {"name": "pam", "command": "Rscript pam.R {data} {clusters} {k}", "gold": "k"}
    trials = evaluate(X, Y, [pam | {"space": {"k": {"int": [2, 4]}}}], **QUICK).trials
    assert list(trials.method) == ["pam"] * 3 + ["pam-gold"]
    code = "cat(cluster::pam(iris[1:4], 3, cluster.only = TRUE))"
    own = subprocess.check_output(["Rscript", "-e", code], text=True).split()
    assert trials.score.iloc[-1] == pytest.approx(adjusted_rand_score(Y, own))


def test_named_and_watched_files_and_the_environment_are_in_the_key(project):
    def key(folder=project):
        return code_identity(load_study([folder.study]).methods[0].method())["source"]

    files = {"helper.txt": "a", "env.yaml": "dependencies: [python]", "notes.txt": "a"}
    for name, text in files.items():
        Path(name).write_text(text)
    project.write(methods=[command("ok", watch="helper.txt", conda="env.yaml")])
    keys = [key()]
    for name in ("notes.txt", "program.py", "helper.txt", "env.yaml"):
        Path(name).write_text(Path(name).read_text() + "\n# edited")
        keys.append(key())
    assert [keys.index(found) for found in keys] == [0, 0, 2, 3, 4]
    moved = type(project)(Path(shutil.copytree(project.folder, "moved")))
    assert key(moved) == keys[-1]


def test_a_module_that_the_command_runs_is_watched_with_its_imports(project, run):
    Path("wrapper.py").write_text("import program")
    line = COMMAND.replace("program.py", "-m wrapper")
    said = run("check", project.write(methods=[command("ok", command=line)]).study)
    assert "'wrapper.py', 'program.py' repeats its trials" in said


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"command": "run {data} {clusters} {hwo}"}, "{hwo} is under neither.*'how'"),
        ({"command": "run {data} {how}"}, "lacks {clusters}"),
        ({"command": "run {data} {clusters}"}, "lacks {how}"),
        ({"command": "run {data} {how} > {clusters}"}, "no shell runs it"),
        ({"command": "run '{data} {clusters} {how}"}, "check its quotes"),
        ({"command": "no-such-program {data} {clusters} {how}"}, "there is no program"),
        ({"command": "program.py {data} {clusters} {how}"}, "put its interpreter before it"),
        ({"algorithm": "hac"}, "either algorithm or command"),
        ({"watch": ["progam.py"]}, "does not exist; did you mean 'program.py'"),
        ({"conda": "program.py"}, "is no environment"),
        ({"gold": True}, "name the parameter"),
        ({"watch": "*.py"}, "takes no pattern"),
        ({"gold": "hw"}, "not in the method's space; did you mean 'how'"),
        ({"command": None, "algorithm": "hac", "watch": "program.py"}, "for your own code"),
        ({"space": {"how": {"choice": ["fail"]}}}, "failed on every setting.*no <luck>"),
    ],
)
def test_check_names_what_is_wrong(project, run, keys, message):
    with pytest.raises(SystemExit, match=message):
        run("check", project.write(methods=[command("ok") | keys]).study)


def test_an_edit_to_a_commands_script_repeats_its_trials(project):
    project.write(methods=[command("ok")]).tables_only()
    before = project.table("trials").score[0]
    Path("program.py").write_text(PROGRAM.replace("[2]) > 2.5", "[0]) > 0"))
    project.tables_only()
    assert before == 0 < project.table("trials").score[0]


@pytest.mark.skipif(
    not any(map(shutil.which, ["micromamba", "mamba", "conda"])), reason="needs conda"
)
def test_an_old_scikit_learn_runs_beside_ours_in_one_lasting_process(project):
    Path("old.yaml").write_text(OLD_SKLEARN)
    Path("old.py").write_text(OLD)
    counts = {"space": {"n_clusters": {"int": [2, 6]}}}
    ward = {"algorithm": "sklearn.cluster:AgglomerativeClustering", **counts}
    methods = [
        {"name": "old", "algorithm": "old.py:cluster", "conda": "old.yaml", **counts},
        {"name": "old-ward", "conda": "old.yaml", **ward},
        {"name": "ward", **ward},
    ]
    project.write(methods=methods).tables_only()
    processes, versions = zip(*map(str.split, project.take_calls()), strict=True)
    assert (len(processes), len(set(processes)), set(versions)) == (5, 1, {"0.24.2"})
    trials = project.table("trials").sort_values("params").set_index("method")
    assert list(trials.error["old"].fillna("")) == [""] * 4 + ["Failure: ValueError: six"]
    np.testing.assert_array_equal(trials.partition["old-ward"], trials.partition["ward"])

    outside = command("ok", command="Rscript {data} {clusters} {how}", conda="old.yaml")
    with pytest.raises(InputError, match="its conda environment has no 'Rscript'"):
        evaluate(X, Y, [outside], **QUICK)
    with pytest.raises(InputError, match="takes no 'metric'"):  # It is `affinity` there.
        evaluate(X, Y, [methods[1] | {"fixed": {"metric": "cosine"}}], **QUICK)
    with pytest.raises(InputError, match=r"in its environment failed with.*HDBSCAN"):
        evaluate(X, Y, [methods[1] | {"algorithm": "sklearn.cluster:HDBSCAN"}], **QUICK)
