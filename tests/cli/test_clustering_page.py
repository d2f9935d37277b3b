"""The page of one clustering, in a real browser and offline."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from customers import customers
from sklearn.datasets import make_blobs

from clustune.clustering.report import sample

TRAP = '</script><img src=x onerror="window.hacked=1">'
DOTS = "document.getElementById('map').data[0]"
BOXES = """selector => [...document.querySelectorAll(selector)]
    .map(one => one.getBoundingClientRect())
    .map(box => [box.left, box.top, box.right, box.bottom])"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    table, segment = customers(200)
    table = table.rename(columns={"age": TRAP}).replace("student", TRAP)
    table.assign(bought=segment % 2, memo="=1+1").to_csv(folder / "bank.csv", index=False)
    clustune = Path(sys.executable).with_name("clustune")
    subprocess.check_call(
        [clustune, "cluster", "bank.csv", "--describe", "bought", "memo"], cwd=folder
    )
    return folder / "results/bank"


@pytest.fixture
def visit(browser):
    problems, pages = [], []

    def opened(folder, width=1280):
        page = browser.new_page(offline=True, viewport={"width": width, "height": 900})
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda r: r.url.startswith(("file:", "data:", "blob:")) or problems.append(r.url),
        )
        page.goto((folder / "report.html").resolve().as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        assert not page.evaluate("window.hacked") and not page.locator("img").count()
        page.close()
    assert not problems


def test_each_level_and_alternative_shows_its_own_counts_and_the_address_keeps_it(home, visit):
    page, pick = visit(home), pd.read_csv(home / "clusters.csv").cluster
    others = pd.read_csv(home / "levels.csv").merge(pd.read_csv(home / "alternatives.csv"))
    assert TRAP in page.locator("#clusters").inner_text()
    assert "holds all of your rows" in page.locator("header").inner_text()
    for view in page.eval_on_selector_all("#view option", "all => all.map(one => one.value)")[1:]:
        page.select_option("#view", view)
        labels = others[view.replace("-", "_")]
        assert page.inner_text("h1") == f"{labels.nunique()} clusters in 200 rows"
        assert page.locator("#clusters > li").count() == labels.nunique()
        cells = page.eval_on_selector_all("#cross td + td", "all => all.map(c => +c.textContent)")
        assert cells == pd.crosstab(labels, pick).to_numpy().ravel().tolist()
        nested = pd.crosstab(labels, pick).max(axis=1).sum() >= 180
        assert ("is finer" in page.inner_text("#cross-note")) == (nested and labels.nunique() > 4)
    page.reload()
    assert page.input_value("#view") == view and f"{labels.nunique()} " in page.inner_text("h1")
    page.go_back()
    assert page.input_value("#view") != view


def test_any_column_is_shown_by_cluster_and_on_the_map(home, visit):
    page, profile = visit(home), pd.read_csv(home / "profile.csv")
    for place in range(page.locator("#column option").count() - 1, 0, -1):
        page.select_option("#column", index=place)
    assert page.inner_text("#column-heading") == "bought by cluster"
    rates = page.evaluate("document.getElementById('chart').data[0].x")
    assert rates == pytest.approx(profile.bought)
    assert sum(page.evaluate(f"{DOTS}.marker.color")) == round(profile.bought @ profile["size"])


def test_a_row_is_found_and_the_rows_in_view_are_downloaded(home, visit):
    page, clusters = visit(home), pd.read_csv(home / "clusters.csv")
    row = clusters.iloc[17]
    page.fill("#search", row.customer_id.lower())
    assert row["name"] in page.inner_text("#found-cluster")
    assert f"{row.confidence:.0%}" in page.inner_text("#found-cluster")
    assert page.locator("#neighbours tr").count() == 7
    page.fill("#search", "")
    page.click("#choose-2")
    with page.expect_download() as download:
        page.click("#download")
    got = pd.read_csv(download.value.path())
    assert list(got.customer_id) == list(clusters.customer_id[clusters.cluster == 2])
    assert set(got.memo) == {"'=1+1"}


def test_the_map_answers_the_mouse_and_the_keyboard(home, visit):
    page, clusters = visit(home), pd.read_csv(home / "clusters.csv")
    left, top, right, bottom = page.evaluate(BOXES, "#map .point")[0]
    page.mouse.click((left + right) / 2, (top + bottom) / 2, delay=50)
    page.wait_for_selector("#cluster-0.chosen")
    lit = np.array(page.evaluate(f"{DOTS}.marker.opacity")) > 0.5
    assert lit.sum() == (clusters.cluster == 0).sum()
    page.focus("#search")
    for key in ("Tab", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.id") == "map"
    assert page.inner_text("#map-status").startswith("Cluster 1") and page.is_visible("#found")


def test_the_command_makes_the_changes_tried_on_the_page(home, visit, run, tmp_path):
    page, name = visit(home), "O'Neil's $(people) <b>"
    page.select_option("#view", "alternative-1")
    page.click("#choose-1")
    page.fill("#rename", name)
    page.select_option("#merge", "0")
    shutil.copytree(home, tmp_path / "results/bank")
    run(*shlex.split(page.inner_text("#command"))[1:])
    after = pd.read_csv("results/bank/clusters.csv")
    assert (after.name == name).equals(pd.read_csv(home / "alternatives.csv").alternative_1 < 2)


def test_a_phone_needs_no_sideways_scrolling(home, visit):
    page = visit(home, 390)
    page.select_option("#view", index=2)
    page.click("#choose-1")
    page.fill("#search", "C00007")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_thirty_clusters_differ_no_label_hides_a_dot_and_a_sample_is_admitted(
    visit, run, monkeypatch
):
    monkeypatch.setattr(sample, "_MOST_ROWS", 400)
    np.save("many.npy", make_blobs(450, 6, centers=30, random_state=0)[0])
    run("cluster", "many.npy", "--clusters", 30)
    page = visit(Path("results/many"))
    assert "a sample of 400" in page.inner_text("header")
    marker = page.evaluate(f"{DOTS}.marker")
    assert len(set(zip(marker["color"], marker["symbol"], strict=True))) == 30
    dots, labels = (
        np.array(page.evaluate(BOXES, f"#map {s}")) for s in (".point", ".annotation-text")
    )
    overlap = (dots[:, None, :2] < labels[:, 2:]) & (dots[:, None, 2:] > labels[:, :2])
    assert len(labels) == 30 and not overlap.all(axis=2).any()


def test_one_cloud_is_called_so(visit, run):
    np.save("noise.npy", np.random.default_rng(0).random((150, 2)))
    assert "No real structure" in run("cluster", "noise.npy", "--clusters", "3-4")
    page = visit(Path("results/noise"))
    assert "No real structure" in page.inner_text("#alarms")
    assert "stable" not in page.inner_text("#clusters")
