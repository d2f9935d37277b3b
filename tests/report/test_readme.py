"""The README's numbers, and the pages that are written from the committed tables."""

import re
import subprocess
import sys

import pandas as pd
from conftest import ROOT


def claim(title):
    """The numbers of one of the README's findings."""
    text = re.search(
        rf"^- \*\*\[{title}\]\S*(.*?)^[-\n]", (ROOT / "README.md").read_text(), re.S | re.M
    )
    return re.findall(r"\d[\d,.]*\d|\d", text[1])


def cells(page, marker):
    """A table of the docs, by its first column."""
    text = (ROOT / "docs" / page).read_text().partition(marker)[2]
    rows = [line.split("|")[1:-1] for line in re.search(r"(^\|.*\n)+", text, re.M)[0].splitlines()]
    return {row[0].strip(): [cell.strip() for cell in row[1:]] for row in rows}


def test_its_numbers_on_picking_are_the_means_of_the_committed_scores():
    scores = pd.read_csv(ROOT / "reproduction/picker/scores.csv")
    real = scores[scores.kind.isin(["table", "wide", "counts", "series"])].groupby("what").value
    names = ["clustune", "k-means by silhouette", "k-means told k", "20 asked"]
    *unaided, aided = (f"{mean:.2f}" for mean in real.mean()[names])
    assert claim("One clustering") == [str(real.count()["clustune"]), *unaided, "20", aided]


def test_its_numbers_on_the_paper_follow_from_the_committed_tables():
    folder = ROOT / "results/reproduction"
    curves = pd.read_parquet(folder / "curves.parquet").query("search == 'random' and t == 50")
    generic = curves[~curves.dataset.str.contains("-mpnet|-distilroberta|-static")]
    means = generic.groupby("method").eom.mean()
    spans = means[["hac", "birch", "mbkm"]], means[["dbscan", "hdbscan"]]
    ends = [f"{end:.2f}" for span in spans for end in (span.min(), span.max())]
    assert claim("The paper") == [str(generic.dataset.nunique()), "50", *dict.fromkeys(ends)]


def test_its_numbers_on_speed_are_those_of_the_page():
    speed = cells("speed.md", "<!-- study -->")
    assert claim("Speed") == [speed[row][-1].split("x")[0] for row in ("all", "mbkm", "hdbscan")]


def test_the_pages_are_what_the_committed_tables_give(tmp_path):
    subprocess.run([sys.executable, "reproduction/pages.py", tmp_path], cwd=ROOT, check=True)
    for page in ("reproduction.md", "ranking.md"):
        assert (tmp_path / page).read_text() == (ROOT / "docs" / page).read_text()
