import io
import math
import subprocess
import sys
import warnings

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from sklearn.datasets import load_iris

from clustune import evaluate
from clustune.analysis.comparison import compare
from clustune.config.loading import load_study
from clustune.core.metric import METRICS, Metric
from clustune.experiment.layout import figure_layouts
from clustune.report.comparison import draw_comparisons
from clustune.report.cost import draw_costs
from clustune.report.diagnostics import draw_marginals, draw_selection
from clustune.report.figures import draw, save
from clustune.report.fonts import fallbacks, font_lines, fonts_for
from clustune.report.scores import Scores
from clustune.report.size import Size
from clustune.report.table2 import Table2
from clustune.report.verdict import cost_lines

LAYOUT = {"metric": "ARI", "initial": 10, "bands": "pointwise", "size": {}}


def test_table2_keeps_names_as_text_and_tells_undefined_from_missing():
    name = "=a_b|50% <i>"
    importance = pd.DataFrame(
        {"dataset": "d", "method": "m", "parameters": ["eps", "min_samples"], "share": [0.25, None]}
    )
    method = {"name": "m", "label": "M", "parameters": ["eps", "min_samples"], "built_in": True}
    datasets = [{"name": "d", "title": [name]}, {"name": "e", "title": ["e"]}]
    table = Table2.build(importance, {"datasets": datasets, "methods": [method], "metric": "ARI"})
    assert table.csv().splitlines() == [
        f"Algorithm,Hyperparameter,'{name},e,Metric",
        "M,eps,25.0,missing,ARI",
        "M,minPts,undefined,missing,ARI",
    ]
    assert r"=a_b\|50% \<i\>" in table.md()
    assert r"=a\_b\textbar{}50\%\\\textless{}i\textgreater{}" in table.tex()


def test_table2_stacks_the_words_of_an_encoder_under_its_corpus():
    titles = [["AG News", "MPNet"], ["AG News", "my_own_one [v2]"], ["bench/sipu/spiral"]]
    corpora, heads = Table2(titles, [], "ARI").tex().splitlines()[4:6]
    assert r"\multicolumn{2}{c}{AG News}" in corpora
    assert r"{my\_own\_one\\{[}v2]" in heads.replace("@{}}", "{")
    assert r"bench/\\sipu/\\spiral" in heads


def test_a_log_axis_is_labelled_with_plain_numbers():
    effect = {"name": "x", "scale": "log", "values": [1, 1024], "mean": [0, 1], "spread": [0, 0]}
    marginals = {"m": {"main": [effect | {"share": 1}], "pair": None}}
    figure = draw_marginals(
        marginals, {"m": {"label": "M", "color": "red"}}, "ARI", "d", Size(), "pointwise"
    )
    figure.draw_without_rendering()
    assert {"1", "10", "100"} <= {text.get_text() for text in figure.axes[0].get_xticklabels()}


def test_a_short_axis_of_seconds_has_several_labels():
    common = {"dataset": "d", "method": "m", "eom": 0.5, "low": 0.4, "high": 0.6}
    style = {"name": "m", "label": "M", "color": "red", "dashed": False}
    layout = {"panels": [{"title": "d", "datasets": ["d"]}], "methods": [style]} | LAYOUT
    axes = draw_costs(layout, pd.DataFrame(common | {"seconds": [1.5, 11]})).axes[0]
    assert {"2", "5", "10"} <= {text.get_text() for text in axes.get_xticklabels()}


def test_selectors_and_all_labels_are_averaged_over_the_same_datasets():
    common = {"method": "m", "t": 1}
    curves = pd.DataFrame(common | {"dataset": ["run", "borrowed"], "eom": [0.8, 0.2]})
    picks = pd.DataFrame([common | {"dataset": "run", "selector": "silhouette", "expected": 0.6}])
    styles = {"m": {"label": "M"}}
    figure = draw_selection(picks, curves.assign(search="random"), styles, "ARI", Size())
    assert [line.get_ydata()[0] for line in figure.axes[0].lines] == [0.8, 0.6]


def _crowd(bands="pointwise", high=0.9):
    rows = [(m, t, 0.05, 0.02, high) for m in "abcde" for t in range(1, 51)]
    curves = pd.DataFrame(rows, columns=["method", "t", "eom", "low", "high"])
    styles = [{"name": m, "label": m, "color": "red", "dashed": False} for m in "abcde"]
    layout = LAYOUT | {"panels": [{"title": "d"}], "methods": styles, "bands": bands}
    return draw(layout, [curves.assign(search="random")])


def test_many_bands_lie_apart_and_within_their_frame():
    axes = (figure := _crowd("simultaneous")).axes[0]
    bars = [bar for method in axes.collections for bar in method.get_segments()]
    assert len({bar[0, 0] for bar in bars}) == len(bars) > 5
    assert {tuple(bar[:, 1]) for bar in bars} == {(0.02, 0.9)}
    assert axes.get_ylim()[0] < 0.02 < 0.9 < axes.get_ylim()[1]
    assert "simultaneous" in figure.get_supxlabel()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", [{"bands": "none"}, {"high": math.inf}, {"high": math.nan}])
def test_a_band_that_is_unwanted_or_has_no_end_is_not_drawn(case):
    figure = _crowd(**case)
    assert (len(figure.axes[0].lines), len(figure.axes[0].collections)) == (5, 0)
    assert ("95%" in figure.get_supxlabel()) == ("bands" not in case)


def test_curves_that_were_timed_elsewhere_are_marked():
    rows = [("d", m, s, 0.5, 0.4, 0.6, m == "b") for m in "ab" for s in (1, 2)]
    columns = ["dataset", "method", "seconds", "eom", "low", "high", "timed_elsewhere"]
    styles = [{"name": m, "label": m, "color": "red", "dashed": False} for m in "ab"]
    layout = LAYOUT | {"panels": [{"title": "d", "datasets": ["d"]}], "methods": styles}
    figure = draw_costs(layout, pd.DataFrame(rows, columns=columns))
    assert [line.is_dashed() for line in figure.axes[0].lines] == [False, True]
    assert {"a", "b †"} <= {text.get_text() for text in figure.findobj(Text)}
    assert "timed elsewhere" in figure.get_supxlabel().replace("\n", " ")


def _awkward_figure():
    """Two methods with one label, of which one has a single point; and a panel with nothing."""
    rows = [("b", 1, 0.2), ("b", 2, 0.4), ("a", 1, 0.3)]
    curves = pd.DataFrame(rows, [0, 0, 0], ["method", "t", "eom"])
    curves = curves.assign(search="random", low=curves.eom - 0.1, high=curves.eom + 0.1)
    styles = [
        {"name": "a", "label": r"_$\x$", "color": "red", "dashed": False},
        {"name": "b", "label": r"_$\x$", "color": "blue", "dashed": True},
    ]
    layout = {"panels": [{"title": "d"}, {"title": "e"}]} | LAYOUT
    return draw(layout | {"methods": styles, "notes": [r"No $\x$."]}, [curves, curves[:0]])


def test_each_method_keeps_its_own_curve_look_and_label():
    figure = _awkward_figure()
    point, line = figure.axes[0].lines
    assert (point.get_color(), point.get_marker(), point.is_dashed()) == ("red", "o", False)
    assert (line.get_color(), list(line.get_ydata()), line.is_dashed()) == (
        "blue",
        [0.2, 0.4],
        True,
    )
    texts = [text.get_text() for text in figure.findobj(Text)]
    assert (texts.count(r"_$\x$"), texts.count("No results")) == (2, 1)


@pytest.mark.filterwarnings("error")
def test_drawing_repeats_exactly_and_leaves_matplotlib_as_it_was(tmp_path):
    before = mpl.rcParams.copy(), plt.get_fignums()
    first, second = tmp_path / "first.pdf", tmp_path / "second.pdf"
    for path in (first, second):
        save(_awkward_figure(), [path])
    assert first.read_bytes() == second.read_bytes()
    assert b"/Type3" not in first.read_bytes()
    assert (mpl.rcParams.copy(), plt.get_fignums()) == before


@pytest.mark.filterwarnings("error")
def test_a_figure_with_nothing_to_show_says_why(tmp_path):
    figure = draw_marginals({}, {}, "ARI", "d", Size(), "pointwise")
    save(figure, [tmp_path / "marginals.png"])
    assert figure.texts[0].get_text() == "No hyperparameter changes the score on d."


def test_the_page_does_without_seaborn():
    modules = ", ".join(f"clustune.report.{name}" for name in ("comparison", "diagnostics", "page"))
    code = f"import sys, {modules}; assert 'seaborn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_untested_comparison_says_so():
    rows = [(str(d), m, "random", 1, d + i) for d in range(5) for i, m in enumerate("abcdef")]
    curves = pd.DataFrame(rows, columns=["dataset", "method", "search", "t", "eom"])
    styles = {m: {"label": m, "color": "red"} for m in "abcdef"}
    figure = draw_comparisons(
        [compare(curves, {d: d for d in "01234"}, 1, 1)], styles, "ARI", Size()
    )
    assert "Nothing was tested" in figure.get_supxlabel()
    assert (
        figure.axes[0]
        .get_title()
        .replace("\n", " ")
        .endswith("too few to test differences, which takes 10")
    )


def test_with_few_trials_bands_end_early_and_a_note_says_why():
    budgets = {"random": {"trials": 60}, "bayes": {"seeds": 0}, "selection": {"labels": []}}
    result = evaluate(*load_iris(return_X_y=True), ["dbscan"], **budgets)
    figure = result.plot()
    assert figure.axes[0].collections[0].get_paths()[0].vertices[:, 0].max() == 6
    assert any("too few" in text.get_text() for text in figure.findobj(Text))
    assert "too few for 50 tries" in result.verdict


def test_figure_3_takes_a_gold_method(project):
    for methods, drawn in ((["hac"], False), (["hac", "hac-gold"], True)):
        study = load_study([project.write(methods=methods).study])
        assert ("figure3" in figure_layouts(study)) == drawn


def test_other_scripts_are_drawn_with_a_font_that_has_them_or_noted():
    (note,) = font_lines("\U00018b00é")  # Khitan, which hardly a font has
    assert "\U00018b00," in note
    if fallbacks("细胞")[1]:
        pytest.skip("needs a font with Chinese characters")
    figure = Figure()
    figure.text(0, 0, "细胞")
    with fonts_for(figure), warnings.catch_warnings(action="error"):
        figure.canvas.print_figure(io.BytesIO())


@pytest.mark.parametrize(
    ("quick", "ending"),
    [
        ([0.3, 0.5], "; within 10 s, quick does better (0.500 against 0.400)."),
        ([0.0, 0.0], ", and no method is ahead of it with less time."),
    ],
)
def test_the_verdict_names_the_largest_budget_at_which_another_method_leads(quick, ending):
    curves = pd.DataFrame(
        {
            "method": ["quick"] * 2 + ["slow"] * 3,
            "seconds": [0.1, 1, 1, 10, 180],
            "eom": [*quick, 0.0, 0.4, 0.9],
        }
    )
    expected = f"In seconds: 50 tries of slow take about 3 min{ending}"
    assert cost_lines(curves, "slow", METRICS["ari"], 50) == [expected]


def test_the_table_of_scores_marks_the_best_and_keeps_names_as_text():
    rows = [("=d", "a", 0.3, 0.2, 0.4), ("=d", "b", 0.1, 0.0, 0.25), ("e", "a", 0.5, 0.5, math.inf)]
    curves = pd.DataFrame(rows, columns=["dataset", "method", "eom", "low", "high"])
    names = {"=d": "50%", "e": "e"}, {"a": "A", "b": "B&B"}
    curves = curves.assign(search="random", t=9)
    scores = Scores(curves, Metric("cost", "cost", maximize=False), [9], *names)
    assert scores.csv().splitlines()[1:] == [
        "cost,9,'=d,0.3,0.2,0.4,0.1,0,0.25,b",
        "cost,9,e,0.5,0.5,,,,,a",
    ]
    compared = compare(curves, {"=d": "d", "e": "e"}, 9, -1)
    tex = scores.tex(compared, "pointwise")
    assert r"Dataset & A & B\&B" in tex
    assert r"50\% & $0.300_{0.200}^{0.400}$ & $\mathbf{0.100}_{0.000}^{0.250}$" in tex
    assert r"e & $\mathbf{0.500}$ & -- \\" in tex
    assert r"Mean & $0.300$ & $\mathbf{0.100}$" in tex
    assert r"leaves out e, where B\&B has no result" in tex
    assert "95" not in scores.tex(compared, "none")
