"""A results folder keeps what its user typed, and says so when a file of it cannot be used."""

import io
import json
import shutil
import signal
import subprocess
import sys
import zipfile
from dataclasses import MISSING, fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from customers import customers

import clustune
from clustune.cli.clustering import cluster
from clustune.clustering.model import Model
from clustune.clustering.request import Request
from clustune.errors import STUDY

HOME = Path("results/bank")
TABLE, SEGMENT = customers(60)
TABLE.loc[[3, 7], "customer_id"] = ["-Nq0", "@C2"]
TABLES = ["clusters", "profile", "levels", "alternatives", "to_label"]

# The command, which stops at the first event with this name and file until it is sent a line.
PAUSED = """
import sys
from clustune.cli import main

stop = [sys.argv.pop(1), sys.argv.pop(1)]

def pause(event, arguments):
    if stop and event == stop[0] and any(str(one).endswith(stop[1]) for one in arguments[:2]):
        stop.clear()
        print("paused", flush=True)
        input()

sys.addaudithook(pause)
main()
"""


@pytest.fixture(scope="module")
def clustered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clustered")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        TABLE.to_csv("bank.csv", index=False)
        cluster(Path("bank.csv"), {}, None, None, Request(None, False), STUDY)
    return folder


@pytest.fixture(autouse=True)
def home(clustered, run):
    shutil.copytree(clustered, ".", dirs_exist_ok=True)


def contents():
    return {path.name: path.read_bytes() for path in HOME.iterdir()}


def names(path=HOME):
    return set(clustune.load(path).names_)


def paused(*words):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = subprocess.Popen([sys.executable, "-c", PAUSED, *words], text=True, **pipes)
    assert process.stdout.readline() == "paused\n"
    return process


def test_all_that_was_typed_outlives_labels_and_a_new_clustering(run):
    before = set(contents())
    run("revise", HOME, "--rename", "0=A", "1=B", "2=C", "3=D")
    assert set(contents()) == before
    for name in TABLES:
        table = pd.read_csv(HOME / f"{name}.csv").assign(remark=f"on {name}")
        if name == "to_label":
            table["label"] = np.where(SEGMENT[table.row - 1] % 2, "saver", "spender")
        table.to_csv(HOME / f"{name}.csv", index=False)
    (HOME / "notes.txt").write_text("mine")
    typed = contents()

    assert "profile-1.csv" in run("revise", HOME, "--labels", HOME / "to_label.csv")
    assert names(HOME / "before-labels-1.npz") == {*"ABCD"} != (labelled := names())
    with pytest.raises(SystemExit, match=r"is empty.*to_label-1\.csv"):
        run("revise", HOME, "--labels", HOME / "to_label.csv")
    assert "model-1.npz" in run("cluster", "bank.csv")
    after = contents()
    assert all(after[f"{name}-1.csv"] == typed[f"{name}.csv"] for name in TABLES)
    assert after["notes.txt"] == b"mine" and not list(HOME.glob("*-2.*"))

    assert names(HOME / "model-1.npz") == labelled != names()
    placed = pd.read_csv(io.StringIO(run("assign", HOME / "model-1.npz", "bank.csv")))
    assert set(placed.name) == labelled
    for other in ("model-1.npz", "model-9.npz", "rows.npz"):
        with pytest.raises(SystemExit, match=f"{other} cannot be revised"):
            run("revise", HOME / other, "--rename", "0=E")
    assert contents() == after
    run("revise", HOME / "model.npz", "--rename", "0=E")
    assert "E" in names()


def test_of_two_commands_at_once_the_later_to_write_is_refused(run):
    with paused("open", "page.css", "revise", HOME, "--rename", "0=Slow") as slow:
        run("revise", HOME, "--rename", "1=Quick")
        after = contents()
        assert "another command changed results/bank" in slow.communicate("\n")[1]
    assert slow.returncode == 1 and contents() == after and "Quick" in names()


def test_the_next_command_finishes_a_revision_that_was_killed_among_its_renames(run):
    before = set(contents())
    with paused("os.rename", "bank/levels.csv", "revise", HOME, "--merge", "0,1") as process:
        process.kill()
    assert process.returncode == -signal.SIGKILL
    placed = pd.read_csv(io.StringIO(run("assign", HOME, "bank.csv")))
    assert placed.drop(columns="novel").equals(pd.read_csv(HOME / "clusters.csv"))
    assert placed.cluster.nunique() == 3 and set(contents()) == before


def test_ids_that_a_spreadsheet_would_run_are_guarded_and_rows_still_join(run):
    said = run("revise", HOME, "--rename", "0=A")
    assert "2 id(s) in 'customer_id', such as '-Nq0'" in said and "the column 'row'" in said
    written = pd.read_csv(HOME / "clusters.csv")
    assert list(written.customer_id[[3, 7]]) == ["'-Nq0", "'@C2"]
    assert list(TABLE.customer_id[written.row - 1]) == list(written.customer_id.str.lstrip("'"))
    run("assign", HOME, "bank.csv")
    assert "the column 'row'" in run.errors


def has_default(field):
    return field.default is not MISSING or field.default_factory is not MISSING


def rewrite(path, change, outlined):
    """Earlier releases stored no outline."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(about := json.loads(members["about.json"]))
    if not outlined:
        del members["outline.npy"]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"about.json": json.dumps(about)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("outlined", [True, False])
@pytest.mark.parametrize("file", ["model.npz", "rows.npz"])
def test_a_missing_key_or_a_wrong_type_is_refused(file, outlined):
    path, whole = HOME / file, (HOME / file).read_bytes()
    with zipfile.ZipFile(path) as archive:
        keys = set(json.loads(archive.read("about.json")))
    optional = set() if outlined else {f.name for f in fields(Model) if has_default(f)}
    optional |= set() if outlined else {"weights", "outcome"}  # which earlier rows lack
    changes = [lambda about, key=key: about.pop(key) for key in keys - optional]
    changes += [lambda about, key=key: about.update({key: [[1.5]]}) for key in keys - {"decimal"}]
    for change in changes:
        path.write_bytes(whole)
        rewrite(path, change, outlined)
        with pytest.raises(clustune.InputError, match=file):
            clustune.load(HOME)


@pytest.mark.parametrize("file", ["model.npz", "rows.npz"])
def test_a_damaged_directory_is_refused_or_harmless(file):
    path, whole = HOME / file, (HOME / file).read_bytes()
    expected, entry = list(clustune.load(HOME).labels_), whole.rindex(b"PK\x01\x02")
    refusals = 0
    for place in range(entry, len(whole), 2):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x7F]) + whole[place + 1 :])
        try:
            assert list(clustune.load(HOME).labels_) == expected
        except clustune.InputError as error:
            assert f"{file} is damaged" in str(error)
            refusals += 1
    assert refusals > 10
