"""The page of one clustering, in a real browser and offline."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import warm
from customers import customers
from scipy import stats
from sklearn.datasets import make_blobs

from clustune.clustering.report import sample

KEYS = ["row", "customer_id", "cluster", "name"]
TRAP = '</script><img src=x onerror="window.hacked=1">'
DOTS = "document.getElementById('map').data[0]"
BOXES = """selector => [...document.querySelectorAll(selector)]
    .map(one => one.getBoundingClientRect())
    .map(box => [box.left, box.top, box.right, box.bottom])"""


CELLS = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText))"


def clustered(folder, table, *options):
    table.to_csv(folder / "bank.csv", index=False)
    subprocess.check_call(warm.command("clustune", "cluster", "bank.csv", *options), cwd=folder)
    return folder / "results/bank"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    table, segment = customers(200)
    table = table.rename(columns={"age": TRAP}).replace("student", TRAP)
    row = np.arange(200)
    described = {
        "bought": segment % 2,
        "stayed": np.where(row % 19 == 0, "", np.where(row % 5 <= segment, "yes", "no")),
        "risk": (1 + row % 7) / 1e5,
        "renewed": np.where(segment == 3, np.nan, row % 2),
        "memo": "=1+1",
        "worth": 50339193.8 + row,
        "called": pd.date_range("2024-03-01 09:15:07", periods=200, freq="317min"),
    }
    folder = tmp_path_factory.mktemp("page")
    return clustered(folder, table.assign(**described), "--describe", *described)


@pytest.fixture(scope="module")
def aimed(tmp_path_factory):
    """With an outcome, and with weights that matter to any mean of `spend`."""
    table, segment = customers(300)
    random = np.random.default_rng(0)
    table["weight"] = random.uniform(0.2, 3, 300).round(2)
    table["spend"] = (10 * table.weight + random.normal(size=300)).round(2)
    table["left"] = np.where(random.random(300) < 0.05 + 0.3 * segment, "yes", "no")
    options = ["--weights", "weight", "--outcome", "left", "--describe", "spend", "--clusters", "4"]
    return clustered(tmp_path_factory.mktemp("aimed"), table, *options)


def downloaded(page):
    page.press("#map", "Escape")
    with page.expect_download() as download:
        page.click("#download")
    return pd.read_csv(download.value.path())


def cells(page, table):
    return page.eval_on_selector_all(f"{table} tr", CELLS)


def single_out(page, number):
    if not page.locator(f"#cluster-{number}.chosen").count():
        page.dispatch_event(f"#choose-{number}", "click")


def rename(page, number, name):
    single_out(page, number)
    page.fill("#rename", name)


def merge(page, number, other):
    single_out(page, number)
    page.select_option("#merge", str(other))
    page.click("#confirm")


def sheets(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


@pytest.fixture
def visit(browser):
    problems, pages = [], []

    def opened(folder, width=1280, **options):
        page = browser.new_page(offline=True, viewport={"width": width, "height": 900}, **options)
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
        found = page.eval_on_selector_all("#cross td + td", "all => all.map(c => +c.textContent)")
        assert found == pd.crosstab(labels, pick).to_numpy().ravel().tolist()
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
    assert rates == pytest.approx(profile.bought, 1e-3)
    assert sum(page.evaluate(f"{DOTS}.marker.color")) == round(profile.bought @ profile["size"])


def test_a_row_is_found_and_the_rows_in_view_are_downloaded(home, visit):
    page, clusters = visit(home), pd.read_csv(home / "clusters.csv")
    row = clusters.iloc[17]
    page.fill("#search", row.customer_id.lower())
    assert row["name"] in page.inner_text("#found-cluster")
    assert f"{row.confidence + 1e-9:.0%}" in page.inner_text("#found-cluster")
    assert page.locator("#neighbours tr").count() == 7
    page.fill("#search", "")
    page.click("#choose-2")
    with page.expect_download() as download:
        page.click("#download")
    got = pd.read_csv(download.value.path())
    assert list(got.customer_id) == list(clusters.customer_id[clusters.cluster == 2])
    assert set(got.memo) == {"'=1+1"}
    own = ["worth", "called", "joined", "balance", "risk"]
    file = pd.read_csv(home.parents[1] / "bank.csv")
    pd.testing.assert_frame_equal(downloaded(page)[own], file[own], check_exact=True)


def test_a_part_of_an_id_opens_no_row(home, visit):
    page = visit(home)
    page.fill("#search", "0199")
    page.press("#search", "Enter")
    assert page.inner_text("#matches").startswith("No row has the id “0199”")
    assert "C00199" in page.inner_text("#matches button") and not page.is_visible("#found")


def test_small_and_missing_means_are_told_and_all_clusters_tell_the_same_side(home, visit):
    page, labels = visit(home), pd.read_csv(home / "clusters.csv").cluster
    file = pd.read_csv(home.parents[1] / "bank.csv")
    stayed = file.stayed.map({"yes": 1, "no": 0}).groupby(labels).mean()
    for number, share in stayed.items():
        assert f"stayed: yes, where known {share:.1%}" in page.inner_text(f"#cluster-{number}")
    page.click("#column-values summary")
    page.select_option("#column", label="risk (not clustered on)")
    means = [float(line[-1]) for line in cells(page, "#column-table")[1:]]
    assert means == pytest.approx(file.risk.groupby(labels).mean(), 1e-3)
    page.select_option("#column", label="renewed (not clustered on)")
    assert cells(page, "#column-table")[-1][-1] == "none"
    assert "renewed none" in page.inner_text("#cluster-3") and "NaN" not in page.inner_text("body")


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


@pytest.mark.parametrize("view", ["alternative-1", "finest"])
def test_the_page_shows_what_its_command_writes_and_that_runs_once(home, visit, run, view):
    page, name = visit(home), "O'Neil's $(people), \"<b>\""
    if view == "finest":
        view = pd.read_csv(home / "levels.csv").columns[-1].replace("_", "-")
        page.select_option("#view", view)
        merge(page, 5, 3)
        merge(page, 3, 0)
    page.select_option("#view", view)
    rename(page, 1, "=First")
    rename(page, 2, name)
    merge(page, 2, 1)
    rename(page, 0, page.inner_text("#name-1"))
    assert page.inner_text("#refusal")
    if view == "alternative-1":
        rename(page, 0, name)
    command, got = shlex.split(page.inner_text("#command"))[1:], downloaded(page)

    shutil.copytree(home, "results/bank")
    assert run(*command).startswith(page.inner_text("h1"))
    written = pd.read_csv("results/bank/clusters.csv")
    pd.testing.assert_frame_equal(got[KEYS], written[KEYS])
    assert "'=First" in set(written.name) and "confidence" not in got
    page.fill("#search", written.customer_id[written.cluster.idxmax()])
    assert written.name[written.cluster.idxmax()].lstrip("'") in page.inner_text("#found-cluster")
    again = downloaded(visit(Path("results/bank")))
    pd.testing.assert_frame_equal(again[written.columns], written, check_dtype=False)
    with pytest.raises(SystemExit, match="has changed since"):
        run(*command)


def test_a_merge_waits_to_be_confirmed_outlasts_a_reload_and_is_undone(home, visit):
    page = visit(home)
    rename(page, 3, "Few")
    page.focus("#merge")
    for _ in range(2):
        page.keyboard.press("ArrowDown")
    assert page.inner_text("h1").startswith("4 ")
    page.click("#confirm")
    page.reload()
    assert page.inner_text("h1").startswith("3 ") and page.inner_text("#name-1") == "Few"
    page.click("#undo")
    assert page.inner_text("h1").startswith("4 ") and page.inner_text("#name-3") == "Few"
    page.click("#undo")
    assert not page.is_visible("#unsaved") and page.is_disabled("#copy")


def test_the_shaded_table_is_weighted_survives_a_merge_and_takes_one_sheet(aimed, visit, run):
    page, file = visit(aimed), pd.read_csv(aimed.parents[1] / "bank.csv")
    merge(page, 0, 2)
    shutil.copytree(aimed, "results/bank")
    said = " ".join(run(*shlex.split(page.inner_text("#command"))[1:]).split())
    assert "weighted by 'weight'" in said and "did not shape the clusters" in said
    assert page.inner_text("#explained")[:-6] in said
    for sentence in page.locator(".figure").all_inner_texts():
        assert sentence in said

    headings, *lines, _ = cells(page, "#shaded")
    assert headings[1:4] == ["Weight", "left: yes", "spend"]
    profile = pd.read_csv("results/bank/profile.csv")
    page.click("#column-values summary")
    page.select_option("#column", label="spend (not clustered on)")
    for number, own in file.groupby(pd.read_csv("results/bank/clusters.csv").cluster):
        size, left, spend = (re.findall(r"[\d.]+", cell) for cell in lines[number][1:4])
        mean, rows = np.average(own.spend, weights=own.weight), own.weight.sum() ** 2
        rows /= (own.weight**2).sum()
        error = np.sqrt(np.average((own.spend - mean) ** 2, weights=own.weight) / (rows - 1))
        expected = [mean, *stats.t.interval(0.95, rows - 1, mean, error)]
        assert list(map(float, spend)) == pytest.approx(expected, abs=0.051)
        assert float(cells(page, "#column-table")[number + 1][-1]) == pytest.approx(mean, 1e-3)
        assert profile.spend[number] == pytest.approx(mean, 1e-3)
        assert float(size[0]) == pytest.approx(own.weight.sum(), 5e-3)
        assert float(left[0]) == pytest.approx(100 * profile.outcome[number], abs=0.06)
    assert downloaded(page)[KEYS].equals(pd.read_csv("results/bank/clusters.csv")[KEYS])
    assert sheets(page) == 1


def test_an_outcome_that_nothing_predicts_is_said_first(visit, run):
    X = make_blobs(120, 2, random_state=1)[0]
    coin = np.random.default_rng(0).permutation(120) % 2
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "coin": coin}).to_csv("a.csv", index=False)
    assert run("cluster", "a.csv", "--outcome", "coin").startswith("Nothing was found for 'coin'")
    assert visit(Path("results/a")).inner_text("body").startswith("Nothing was found for 'coin'")


def test_a_tap_lights_up_a_cluster_and_the_map_stays(home, visit):
    page = visit(home, 390, has_touch=True, is_mobile=True)
    left, top, right, bottom = page.evaluate(BOXES, "#map .point")[0]
    before = page.evaluate(BOXES, "#map")
    page.touchscreen.tap((left + right) / 2, (top + bottom) / 2)
    page.wait_for_timeout(500)
    assert page.locator(".chosen").count() == 1 and page.evaluate(BOXES, "#map") == before


def test_a_phone_needs_no_sideways_scrolling(home, visit):
    page = visit(home, 390)
    page.select_option("#view", index=2)
    page.click("#choose-1")
    page.fill("#search", "C00007")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_many_clusters_columns_and_rows_can_all_be_reached(visit, run, monkeypatch):
    monkeypatch.setattr(sample, "_MOST_ROWS", 600)
    np.save("many.npy", make_blobs(650, 64, centers=65, random_state=0)[0])
    run("cluster", "many.npy", "--clusters", 65)
    page, clusters = visit(Path("results/many")), pd.read_csv("results/many/clusters.csv")
    assert "a sample of 600" in page.inner_text("header")
    assert page.locator("#column option").count() == 1 + 64
    marker = page.evaluate(f"{DOTS}.marker")
    assert len(set(zip(marker["color"], marker["symbol"], strict=True))) == 65
    dots, labels = (
        np.array(page.evaluate(BOXES, f"#map {s}")) for s in (".point", ".annotation-text")
    )
    overlap = (dots[:, None, :2] < labels[:, 2:]) & (dots[:, None, 2:] > labels[:, :2])
    assert len(labels) == 65 and not overlap.all(axis=2).any()
    assert sheets(page) <= 2

    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "sample-of-rows.csv"
    absent = clusters[~clusters.row.isin(pd.read_csv(download.value.path()).row)].iloc[0]
    page.fill("#search", str(absent.row))
    assert absent["name"] in page.inner_text("#matches") and not page.is_visible("#found")
    page.select_option("#view", index=1)
    assert len(cells(page, "#cross")[0]) == 1 + 65


def test_one_cloud_is_called_so(visit, run):
    np.save("noise.npy", np.random.default_rng(0).random((150, 2)))
    assert "No real structure" in run("cluster", "noise.npy", "--clusters", "3-4")
    page = visit(Path("results/noise"))
    assert "No real structure" in page.inner_text("#alarms")
    assert "stable" not in page.inner_text("#clusters")
