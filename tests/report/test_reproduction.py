"""The checks around `make reproduce`: its list of data, its record, and the tenth."""

import csv
import gzip
import hashlib
import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from conftest import ROOT

from clustune.algorithms import BUILT_IN
from clustune.config.loading import read_yaml
from clustune.storage.folders import read_provenance
from clustune.storage.tables import read_table, write_table

PUBLISHED = ROOT / "results/reproduction"
FOREST, TODAY = PUBLISHED.with_name("reproduction-forest"), PUBLISHED.with_name("today")
with (ROOT / "reproduction/inputs.csv").open(newline="") as file:
    INPUTS = list(csv.DictReader(file))
NEEDED = [entry for entry in INPUTS if entry["downloadable"] == "no"]


def script(name, *arguments, **options):
    command = [sys.executable, ROOT / "reproduction" / name, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def touch(path, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode)


def test_every_absent_input_is_named_with_its_source_and_only_needed_ones_stop_the_run(tmp_path):
    def check():
        return script("inputs.py", cwd=tmp_path, env=os.environ | {"PATH": str(tmp_path / "bin")})

    empty = check()
    assert empty.returncode == 1
    assert all(
        entry["file"] in empty.stdout and entry["source"] in empty.stdout for entry in INPUTS
    )

    for entry in NEEDED:
        touch(tmp_path / "data" / entry["file"])
    without_conda = check()
    assert without_conda.returncode == 1
    assert "conda is not on the PATH" in without_conda.stdout

    touch(tmp_path / "bin/conda", 0o755)
    touch(tmp_path / "data/any/depth/6_letter.arff.gz")
    ready = check()
    assert ready.returncode == 0
    assert "kr-vs-kp" in ready.stdout
    assert "6_letter" not in ready.stdout


def test_the_tenth_fails_on_one_changed_score_or_absent_row_but_not_on_other_times(tmp_path):
    for name in ("trials", "curves", "importance", "selection", "tuning"):
        table = read_table(PUBLISHED / f"{name}.parquet").query("dataset == 'diabetes'")
        write_table(tmp_path / f"{name}.parquet", table)
    trials = read_table(tmp_path / "trials.parquet")

    def compared(table):
        write_table(tmp_path / "trials.parquet", table)
        done = script("same_tables.py", tmp_path, PUBLISHED)
        return done.returncode, done.stdout.split()[1]

    assert compared(trials.assign(seconds=1.0)) == (0, "0")
    assert compared(trials.iloc[1:]) == (1, "1")
    nudged = trials.score + pd.Series({trials.index[0]: 1e-12}).reindex(trials.index, fill_value=0)
    assert compared(trials.assign(score=nudged)) == (1, "1")


def test_the_tenth_needs_every_table_that_is_published_and_no_other(tmp_path):
    for name in ("trials", "curves", "importance"):
        table = read_table(TODAY / f"{name}.parquet").query("dataset == 'diabetes'")
        write_table(tmp_path / f"{name}.parquet", table)
    whole = script("same_tables.py", tmp_path, TODAY)
    assert (whole.returncode, whole.stdout.count(": 0 of ")) == (0, 3)

    (tmp_path / "importance.parquet").unlink()
    assert script("same_tables.py", tmp_path, TODAY).returncode != 0
    assert "no table" in script("same_tables.py", tmp_path, tmp_path / "mistyped").stderr


def test_the_tenth_takes_each_table_from_the_first_folder_that_has_it(tmp_path):
    for name in ("trials", "curves", "importance", "selection", "tuning"):
        table = read_table((FOREST if name == "importance" else PUBLISHED) / f"{name}.parquet")
        write_table(tmp_path / f"{name}.parquet", table.query("dataset == 'diabetes'"))
    same = script("same_tables.py", tmp_path, FOREST, PUBLISHED)
    assert (same.returncode, same.stdout.count(": 0 of ")) == (0, 5)
    assert script("same_tables.py", tmp_path, PUBLISHED, FOREST).returncode == 1


def test_table_2_is_by_the_package_and_our_forest_is_near_it():
    assert read_provenance(PUBLISHED)["config"]["importance"]["backend"] == "fanova"
    package, forest = (read_table(folder / "importance.parquet") for folder in (PUBLISHED, FOREST))
    assert package.r2.isna().all() and forest.r2.notna().any()
    both = package.merge(forest, on=["dataset", "method", "parameters"])
    assert len(both) == len(package)
    assert 0 < (both.share_x - both.share_y).abs().mean() < 0.01


def test_the_record_names_every_loan_and_those_of_the_reproduction_are_its_trials():
    borrowed = json.loads((PUBLISHED / "record.json").read_text())["borrowed"]
    assert borrowed["reproduction"] == {}
    loans = [
        (baseline, method, dataset)
        for baseline, methods in borrowed["today"].items()
        for method, datasets in methods.items()
        for dataset in datasets
    ]
    assert sorted(loans) == sorted(map(tuple, read_provenance(TODAY)["borrowed"]))
    loans = pd.DataFrame(loans, columns=["baseline", "method", "dataset"])
    lent, taken = (
        read_table(folder / "trials.parquet").merge(loans.query("baseline == 'reproduction'"))
        for folder in (PUBLISHED, TODAY)
    )
    assert len(lent) == len(taken.merge(lent)) == len(taken) > 0


@pytest.mark.parametrize("entry", NEEDED, ids=lambda entry: entry["file"])
def test_the_record_has_the_checksum_of_the_data(entry, shared):
    recorded = json.loads((PUBLISHED / "record.json").read_text())["sha256"]
    content = gzip.decompress(next(shared.rglob(entry["file"])).read_bytes())
    assert recorded[entry["file"]] == hashlib.sha256(content).hexdigest()
    assert set(recorded) >= {entry["file"] for entry in INPUTS}


def test_a_clone_makes_every_call_although_it_has_their_table(tmp_path):
    for name in ("studies", "reproduction"):
        (tmp_path / name).symlink_to(ROOT / name)
    touch(tmp_path / "data/reference/authors_trials.csv.gz")
    for study in ("reproduction", "today", "reproduction-authors"):
        touch(tmp_path / "results" / study / "trials.parquet")
    tables = [f"results/{study}/one_call.parquet" for study in ("reproduction", "clustbench")]
    for table in tables:
        touch(tmp_path / table)
    command = [sys.executable, "-m", "snakemake", "-n", "--snakefile", "reproduction/Snakefile"]
    planned = subprocess.check_output(command, cwd=tmp_path, text=True, stderr=subprocess.STDOUT)
    datasets = sum(len(read_table(ROOT / table)) for table in tables)
    assert planned.count("rule one_call:") == datasets
    assert "rule all_calls:" in planned


@pytest.mark.parametrize("study", ["old-mbkm", "old-mbkm-gold", "authors"])
def test_the_old_mini_batch_k_means_has_the_papers_space(study):
    old = read_yaml(ROOT / f"reproduction/{study}.yaml")["methods"][-1]
    assert old["space"] == BUILT_IN[old["name"].replace("-0.24", "")].space
