"""Seeing and overruling how `cluster` reads a file."""

import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

GROUP = np.arange(90) % 3


@pytest.fixture
def survey(run):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"wave": 2020 + np.arange(90) % 2, "seat": np.arange(90) // 2})
    table["spend"] = (30 * GROUP + random.normal(50, 2, 90)).round(1).astype(str)
    table.loc[[4, 9], "spend"] = "Unknown"
    table["Q1"] = np.where(np.arange(90) % 9 == 0, 0, 10 + 20 * GROUP + random.integers(0, 4, 90))
    table["joined"] = [f"{day}/{month}/21" for day, month in random.integers(1, 13, (90, 2))]
    table["seen"] = table.joined
    table["notes"] = np.where(np.arange(90) < 5, random.normal(size=90), np.nan)
    table["store"] = [
        f"{'Flagship' if g == 2 else 'Shop'} {n // 3 % 25}" for n, g in enumerate(GROUP)
    ]
    table.to_csv("survey.csv", index=False)
    return table


OPTIONS = ["--id", "wave", "seat", "--missing-codes", "Q*=0", "--dates", "day-first"]
OPTIONS += ["--describe", "store", "seen"]


def test_a_dry_run_gives_each_columns_kind_and_role_and_does_nothing_else(survey):
    survey.assign(said=[f"we had {n} words to say" for n in range(90)]).to_csv("a.csv", index=False)
    heavy = "sklearn", "huggingface_hub", "onnxruntime", "plotly"
    code = f"import sys, clustune.cli as c; c.main(); assert not sys.modules.keys() & {heavy}"
    command = [sys.executable, "-c", code, "cluster", "a.csv", "--dry-run", *OPTIONS]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lines = {cells[0]: cells[1:] for cells in (re.split("  +", line) for line in said.splitlines())}
    assert lines["wave"] == lines["seat"] == ["id"]
    assert lines["spend"][:3] == ["clustered", "numbers", "2"]
    assert lines["Q1"] == ["clustered", "numbers", "10", "10 to 53"]
    assert lines["joined"][:2] == ["clustered", "dates, day first"]
    assert lines["notes"][0] == "left out as mostly empty"
    assert lines["store"][:2] == ["described", "categories"]
    assert lines["said"] == ["clustered", "text"]
    assert "in 'spend', took 'Unknown' for missing (2 cells)" in said
    assert not Path("results").exists()


def test_overruled_guesses_hold_for_revising_and_for_later_rows(run, survey):
    with pytest.raises(SystemExit, match="pass --dates day-first, pass --dates month-first"):
        run("cluster", "survey.csv")
    said = run("cluster", "survey.csv", *OPTIONS, "--clusters", 3)
    notes = [line for line in said.splitlines() if line.startswith("Note: ")]
    assert "took 'Unknown'" in notes[0] and "left out 'notes'" in notes[1]
    told = r"store: Flagship \d+ 7% \(\S+ to \S+; all rows 2%\).*other 80%"
    assert re.search(told, " ".join(said.split()))
    clusters = pd.read_csv("results/survey/clusters.csv")
    assert clusters[["wave", "seat"]].equals(survey[["wave", "seat"]])
    assert adjusted_rand_score(GROUP, clusters.cluster) > 0.9

    run("revise", "results/survey", "--rename", "0=A")
    profile = pd.read_csv("results/survey/profile.csv")
    by_cluster = survey.assign(seen=pd.to_datetime(survey.seen, format="%d/%m/%y"))
    by_cluster = by_cluster.replace({"Q1": {0: np.nan}}).groupby(clusters.cluster)
    assert list(profile.Q1) == pytest.approx(list(by_cluster.Q1.mean()), rel=1e-3)  # rounded
    assert list(profile.seen) == list(by_cluster.seen.mean().dt.strftime("%Y-%m-%d"))
    assert list(profile.filter(like="store: ").sum(axis=1)) == pytest.approx([1, 1, 1], rel=1e-3)

    survey.assign(spend=survey.spend.mask(survey.index == 1, "ask")).to_csv("new.csv", index=False)
    placed = pd.read_csv(io.StringIO(run("assign", "results/survey", "new.csv")))
    assert placed[["wave", "seat", "cluster"]].equals(clusters[["wave", "seat", "cluster"]])
    assert "Warning: in 'spend', took 'Unknown', 'ask' for missing (3 cells)" in run.errors


def test_a_complete_label_guides(run):
    random = np.random.default_rng(1)
    table = pd.DataFrame({"x": 9 * GROUP + random.normal(size=90), "y": random.normal(size=90)})
    table.assign(kind=np.where(GROUP == 1, "inner", "outer")).to_csv("a.csv", index=False)
    run("cluster", "a.csv", "--label", "kind")
    assert adjusted_rand_score(GROUP == 1, pd.read_csv("results/a/clusters.csv").cluster) == 1


def test_slips_among_labels_make_no_clusters(run):
    random = np.random.default_rng(2)
    table = pd.DataFrame({"x": 9 * GROUP + random.normal(size=90), "y": random.normal(size=90)})
    names = np.array(["Young", "Family", "Retired"])
    table["kind"] = np.where(np.arange(90) < 12, names[GROUP], "Unknown")
    table.to_csv("a.csv", index=False)
    assert "took the label 'Unknown' for unknown" in run("cluster", "a.csv", "--label", "kind")
    sheet = pd.read_csv("results/a/to_label.csv")
    labels = list(names[GROUP[sheet.row - 1]])
    labels[:3] = labels[0].lower(), "?", "not sure"
    sheet.assign(label=labels).to_csv("filled.csv", index=False)
    assert "Used 30 labels" in run("revise", "results/a", "--labels", "filled.csv")
    assert list(pd.read_csv("results/a/clusters.csv").name) == list(names[GROUP])
