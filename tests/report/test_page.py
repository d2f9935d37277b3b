"""A study's page in Chromium. The tests share one study and one browser."""

import re
import subprocess
import sys

import numpy as np
import pytest
from conftest import Project, split
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

from clustune.report.page import _compact

NAME = '</script><img src=x onerror="window.hacked=1"><b>$x$ & 50%'
TRIALS = 30
SHOWN = {"hac": "hac", "dbscan": "Density", "mbkm": "mbkm", NAME: NAME, "hac-gold": "hac-gold"}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def study(browser, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("page"))
    two_settings = {"space": {"at": {"choice": [0.0, 0.2]}}}
    project.write(
        datasets=["iris", "wine"],
        methods=["hac", "dbscan", "mbkm", split(NAME) | two_settings, "hac-gold"],
        random={"trials": TRIALS},
        bayes={"seeds": 1, "initial": 3, "steps": 2},
        figures={"labels": {"iris": NAME, "dbscan": SHOWN["dbscan"]}},
    )
    project.run("results/test/report.html", "results/test/tuning.parquet")
    return project


@pytest.fixture(scope="module")
def visit(browser, study):
    """Opens the page at wine, and fails on a script's error or a network request."""
    problems, pages = [], []

    def note_request(request):
        if not request.url.startswith(("file:", "data:")):
            problems.append(request.url)

    def open_page(**device):
        page = browser.new_page(offline=True, **device)
        pages.append(page)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", note_request)
        page.goto((study.results / "report.html").as_uri())
        page.select_option("#dataset", "wine")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


@pytest.fixture(scope="module")
def shared_page(visit):
    return visit()


@pytest.fixture
def page(shared_page):
    """Loading is slow, so tests share a page and put its menus back."""
    for menu, value in (("#dataset", "wine"), ("#method", "mbkm"), ("#search", "random")):
        if shared_page.input_value(menu) != value:
            shared_page.select_option(menu, value)
    return shared_page


def test_without_bands_none_is_drawn_and_borrowed_times_are_marked(visit):
    page = visit()
    page.evaluate("data.bands = 'none'; data.elsewhere = {wine: ['hac']}; showDataset()")
    assert page.locator(".js-plotly-plot .js-fill").count() == 0
    assert "unsure" not in page.inner_text("#curves")
    assert "hac †" in page.inner_text("#costs .legend")
    assert page.is_visible("#elsewhere")


def random_curves(study):
    return study.table("curves").query("dataset == 'wine' and search == 'random'")


def winner(study):
    ends = random_curves(study).query(f"t == {TRIALS} and method != 'hac-gold'")
    return ends.loc[ends.eom.idxmax()]


def final_scores(study):
    ends = study.table("curves").query(f"search == 'random' and t == {TRIALS}")
    return ends.pivot(index="dataset", columns="method", values="eom").drop(columns="hac-gold")


def hover_over_curves(page):
    page.locator("#curves .nsewdrag").evaluate("area => area.scrollIntoView({block: 'center'})")
    box = page.locator("#curves .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 3, box["y"] + box["height"] / 2, steps=3)


def traces(page, chart, name):
    drawn = page.locator(f"#{chart} .js-plotly-plot").evaluate("chart => chart.data")
    return [trace for trace in drawn if trace["legendgroup"] == name]


def cells(table):
    return table.locator("tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def test_it_works_offline_and_keeps_names_as_text(page, study):
    from playwright.sync_api import expect

    scores = final_scores(study)
    ranks = scores.rank(axis=1, ascending=False).mean()
    leads = f"{ranks.idxmin()} ranks first at 30 tries, with a mean rank of {ranks.min():.2f}."
    assert leads in page.locator(".verdict").first.inner_text()

    page.select_option("#dataset", label=NAME)
    page.select_option("#method", label=NAME)
    assert NAME in page.locator("#curves .legend label").all_text_contents()
    hover_over_curves(page)
    hovered = [f"{name}: {scores.loc['iris', name]:.3f}" for name in ("hac", NAME)]
    expect(page.locator("#curves .hoverlayer .legendtext")).to_contain_text(hovered)
    assert page.locator("#importance .js-plotly-plot").count() == 2
    assert page.evaluate("window.hacked") is None
    assert page.locator("img").count() == 1


@pytest.mark.parametrize("way", ["back", "reload"])
def test_the_content_follows_the_menus_after_leaving(page, study, tmp_path, way):
    page.select_option("#method", "hac")
    page.select_option("#search", "bayes")
    if way == "back":
        (tmp_path / "other.html").write_text("<p>Another page")
        page.goto((tmp_path / "other.html").as_uri())
        page.go_back()
    else:
        page.reload()
    menus = [page.input_value(f"#{menu}") for menu in ("dataset", "method", "search")]
    assert menus == ["wine", "hac", "bayes"]
    assert page.inner_text("#verdict h2") == "The verdict on wine"
    assert f"expect ARI {winner(study).eom:.3f}" in page.inner_text("#verdict")
    assert "of hac on wine" in page.inner_text("#best-try")
    curve = study.table("curves").query("dataset == 'wine' & method == 'hac' & search == 'bayes'")
    assert traces(page, "curves", "hac")[0]["y"] == pytest.approx(list(curve.eom), abs=1e-3)


def test_the_interval_and_the_warning_stand_by_the_number(page, study):
    best = winner(study)
    headline, warning, *_ = page.locator("#verdict p").all_text_contents()
    assert f"{best.eom:.3f}" in headline
    assert f"95% interval {best.low:.3f} to {best.high:.3f}" in headline
    assert warning.startswith("The trials are too few for 30 tries")
    assert page.locator(".verdict").first.locator("p").nth(1).inner_text() == warning


def test_a_curve_is_dotted_wherever_it_has_no_band(page):
    for chart, name in (("curves", "mbkm"), ("selection", "silhouette")):
        whole, sure, band = traces(page, chart, name)
        assert (whole["line"]["dash"], len(whole["x"])) == ("dot", TRIALS)
        assert (sure["line"]["dash"], sure["x"]) == ("solid", [1, 2, 3])
        assert set(band["x"]) == {1, 2, 3}
        assert "A dotted line is unsure" in page.inner_text(f"#{chart}")
    # Both settings of the plugin were tried, so its curve is exact.
    assert traces(page, "curves", NAME)[0]["line"]["dash"] == "solid"
    page.select_option("#search", "bayes_total")
    whole, sure, _ = traces(page, "curves", "mbkm")
    assert (whole["line"]["dash"], sure["x"]) == ("dot", [])


def test_the_table_has_the_verdicts_figure_and_defines_its_columns(page):
    header, *rows = cells(page.locator("#tuning"))
    method, tries = re.search(
        r"Use (\w+):.*It takes (\d+) random tr", page.inner_text("#verdict"), re.S
    ).groups()
    (column,) = [place for place, heading in enumerate(header) if heading.startswith("Tries")]
    assert {row[0]: row[column] for row in rows}[method] == tries
    assert page.locator("#meanings dt").all_text_contents() == header[1:]
    for values in zip(*rows, strict=True):
        assert all(values)
        assert set(values) != {"none"}


def test_each_method_has_code_that_gives_its_best_try_from_the_pages_folder(page, study):
    program = []
    for shown in SHOWN.values():
        page.select_option("#method", label=shown)
        program += [page.inner_text("#snippet"), "print(*labels.astype(int))"]
    command = [sys.executable, "-c", "\n".join(program)]
    printed = subprocess.check_output(command, cwd=study.results, text=True)
    trials = study.table("trials").query("dataset == 'wine' and search == 'random'")
    for method, line in zip(SHOWN, printed.splitlines(), strict=True):
        labels = np.array(line.split(), int)
        labels = np.where(labels < 0, -1 - np.arange(len(labels)), labels)
        best = trials.score[trials.method == method].max()
        assert adjusted_rand_score(load_wine().target, labels) == pytest.approx(best)


def test_the_method_is_the_winner_until_one_is_chosen_and_then_stays(visit, study):
    page = visit()
    assert page.input_value("#method") == winner(study).method
    page.select_option("#method", "hac")
    page.select_option("#dataset", "iris")
    assert page.input_value("#method") == "hac"
    assert f"of hac on {NAME}" in page.inner_text("#best-try")


def test_on_a_phone_a_swipe_over_a_chart_scrolls_the_page(visit):
    page = visit(**PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    touch = page.context.new_cdp_session(page)
    for chart in ("curves", "costs", "selection", "importance"):
        plot = page.locator(f"#{chart} .js-plotly-plot").first
        plot.evaluate("chart => chart.scrollIntoView({block: 'center'})")
        ranges = "chart => [chart.layout.xaxis.range, chart.layout.yaxis.range]"
        before, top = plot.evaluate(ranges), page.evaluate("scrollY")
        box = plot.locator(".nsewdrag").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] - 20
        for kind, rise in (("touchStart", 0), *(("touchMove", 30 * i) for i in range(1, 6))):
            point = {"x": x + rise / 10, "y": y - rise}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
        page.wait_for_function("top => scrollY > top + 50", arg=top)
        assert plot.evaluate(ranges) == before
    for chart in ("curves", "costs", "selection"):
        area = page.locator(f"#{chart} .nsewdrag").bounding_box()
        assert area["width"] > 270
        assert page.locator(f"#{chart} .legend").bounding_box()["y"] > area["y"] + area["height"]


def test_on_a_phone_a_long_name_hides_no_numbers(visit):
    page = visit(**PHONE)
    hover_over_curves(page)
    page.wait_for_selector("#curves .hoverlayer .legendtext")
    page.locator("#curves details").evaluate("details => details.open = true")
    for numbers in (
        "#curves .hoverlayer .legendtext",
        "#curves td:nth-child(3)",
        "#tuning td:nth-child(2)",
        "#ranks td:nth-child(2)",
    ):
        boxes = page.locator(numbers).evaluate_all("all => all.map(e => e.getBoundingClientRect())")
        assert boxes and all(box["left"] >= 0 and box["right"] <= 390 for box in boxes)


def test_focusing_a_menu_moves_nothing_and_the_menus_cover_no_focus(page):
    page.evaluate("scrollTo(0, 1500)")
    for menu in ("#dataset", "#method"):
        page.focus(menu)
        assert page.evaluate("scrollY") == 1500
    page.locator("#search").evaluate("menu => scrollBy(0, menu.getBoundingClientRect().top - 5)")
    page.focus("#search")
    assert (
        page.locator("#search").bounding_box()["y"] > page.locator("nav").bounding_box()["height"]
    )


def test_every_printed_score_is_rounded_once(page, study):
    values = [row[2] for row in cells(page.locator("#curves table"))[1:]]
    curves = random_curves(study).set_index("method")
    assert values == [f"{eom:.3f}" for method in SHOWN for eom in curves.eom[method]]
    close_calls = [0.91951, 0.91949, 0.0625, 0.00049996, -0.12351, 1234.56749, 0.99951]
    sent = _compact({"eom": close_calls})["eom"]
    assert page.evaluate("sent => sent.map(score)", sent) == [f"{v:.3f}" for v in close_calls]


def test_a_gold_curve_above_the_winners_is_explained(page, study):
    page.select_option("#dataset", "iris")
    gold = study.table("curves").query("dataset == 'iris' and method == 'hac-gold'").eom.max()
    assert gold > final_scores(study).loc["iris"].max()
    assert f"hac-gold does better ({gold:.3f}), but it is told" in page.inner_text("#verdict")
    assert page.is_visible("#gold")


def test_a_table_shows_where_each_method_loses(page, study):
    header, *rows = cells(page.locator("#scores"))
    methods = [method for method in SHOWN if method != "hac-gold"]
    assert header == ["Dataset", *(SHOWN[method] for method in methods)]
    assert [row[0] for row in rows] == [NAME, "wine"]
    for row, scores in zip(rows, final_scores(study)[methods].round(3).to_numpy(), strict=True):
        behind = [f" {s - scores.max():.3f}" * bool(s < scores.max()) for s in scores]
        assert row[1:] == [f"{s:.3f}{gap}" for s, gap in zip(scores, behind, strict=True)]
    assert page.inner_text("#scores th.chosen") == "mbkm"


def test_the_keyboard_reaches_the_legend_and_the_values(page, study):
    page.focus("#search")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert {trace["visible"] for trace in traces(page, "curves", "hac")} == {False}
    for _ in SHOWN:
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("#curves table").is_visible()
    values = [float(row[2]) for row in cells(page.locator("#curves table")) if row[0] == "mbkm"]
    curve = random_curves(study).query("method == 'mbkm'")
    assert values == pytest.approx(list(curve.eom), abs=1e-3)
    charts = page.locator(".js-plotly-plot").count()
    assert page.locator(".js-plotly-plot ~ details > summary").count() == charts


def test_a_thing_has_one_name_and_counts_have_their_nouns(page):
    page.select_option("#method", "mbkm")
    words = page.inner_text("body")
    assert not re.search(r"MBKM|HAC|DBSCAN|dbscan|iris", words)
    assert re.search(r"The recommended method is \w+ on \d datasets?\b", words)
    assert not re.search(r"\b1 (tries|datasets)", words)


def test_ticks_are_plain_numbers_in_order_and_tries_are_whole(page):
    page.select_option("#search", "bayes")
    assert page.locator("#curves .xtick").all_text_contents() == ["1", "2"]
    for method in ("mbkm", SHOWN["dbscan"]):
        page.select_option("#method", method)
        for chart in page.locator(".js-plotly-plot").all():
            for side in "xy":
                if chart.evaluate(f"chart => chart.layout.{side}axis.type") != "log":
                    continue
                labels = chart.locator(f".{side}tick").all_text_contents()
                ticks = [float(label.replace(",", "")) for label in labels]
                assert len(ticks) >= 2
                assert ticks == sorted(set(ticks))
