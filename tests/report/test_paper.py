"""The figures and tables as a paper prints them."""

import re
import shutil
import subprocess
import zlib
from itertools import product

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from clustune.analysis.comparison import compare, compare_bayes
from clustune.config.study import Study
from clustune.core.metric import METRICS
from clustune.experiment.layout import figure_layouts, method_styles
from clustune.report.comparison import draw_comparisons
from clustune.report.comparison_table import comparison_tex
from clustune.report.cost import draw_costs
from clustune.report.diagnostics import draw_marginals, draw_selection
from clustune.report.figures import draw, save
from clustune.report.protocol import Protocol, bibliography
from clustune.report.scores import Scores
from clustune.report.size import Size
from clustune.report.spaces import space_in_words
from clustune.report.table2 import Table2

AWKWARD = r"[my_own] 50% & $x^2$ #1 ~\{"
METHODS = ["mbkm", "hac", "birch", "dbscan", "hdbscan", "kmeans", "gmm", "spectral", "leiden"]
METHODS += ["umap-hdbscan"]
DATASETS = [f"clustbench/sipu/spiral_{n}" for n in range(48)] + [AWKWARD, "GesturePhase" * 3]
UNITS = {name: str(min(place, 40)) for place, name in enumerate(DATASETS)}
ARI, BUDGETS = METRICS["ari"], [1, 10, 50]
SIZES = {"column": Size(3.1, 8), "default": Size(), "slide": Size(7, 11)}
STUDY = Study(
    name="s",
    datasets=["iris"],
    methods=[*METHODS, "hac-gold"],
    figures={"labels": {"gmm": AWKWARD}},
)
STYLES = method_styles(STUDY)
LABELS = {name: STYLES[name]["label"] for name in METHODS}
PROVENANCE = {
    "clustune": "0.2.0",
    "config": STUDY.model_dump() | {"preprocess": ["standardize", {"subsample": 3200}]},
    "algorithms": {"leiden": {"versions": {"igraph": "1.0.0"}}},
    "datasets": {name: {} for name in DATASETS},
    "borrowed": list(product(["earlier"], ["hac", "gmm"], DATASETS)),
    "budgets": {"hac": {"trials": 90, "seeds": 3}, "gmm": {"trials": 400, "seeds": 2}},
    "versions": {"python": "3.11.7", "scikit-optimize": "0.10.2", "numba": "0.68.1"},
}


@pytest.fixture(scope="module")
def curves():
    random, parts = np.random.default_rng(0), []
    searches = {"random": 50, "bayes": 50, "bayes_total": 60}
    for (search, end), (place, method) in product(searches.items(), enumerate(METHODS)):
        t = np.arange(1, end + 1)
        tops = random.normal(0.7 - place / 25, 0.05, len(DATASETS))
        eom = np.outer(tops, t / (t + 1 + place % 4)).ravel()
        rows = {"dataset": np.repeat(DATASETS, end), "t": np.tile(t, len(DATASETS)), "eom": eom}
        parts.append(pd.DataFrame(rows).assign(method=method, search=search))
    return pd.concat(parts).assign(low=lambda c: c.eom - 0.04, high=lambda c: c.eom + 0.06)


@pytest.fixture(scope="module")
def comparisons(curves):
    return [compare(curves, UNITS, t, 1, "gmm") for t in BUDGETS]


@pytest.fixture(scope="module")
def figures(curves, comparisons, tmp_path_factory):
    """Each kind at each size, by the path of its PDF."""
    folder, drawn, names = tmp_path_factory.mktemp("paper"), {}, DATASETS[-3:-1]
    few = curves[curves.dataset.isin(names)]
    random = few[few.search == "random"]
    costs = random.assign(seconds=1.15**random.t / 9, timed_elsewhere=random.method == "hac")
    picks = random.assign(selector="labels:50", expected=random.eom * 0.9)
    knob = {"name": "cluster_selection_epsilon", "scale": "log", "values": [0.001, 1, 1000]}
    kinds = {"name": "linkage", "scale": "category", "values": ["average", "ward", "complete"]}
    main = [side | {"mean": [0, 1, 0], "spread": [0.1] * 3, "share": 0.3} for side in (knob, kinds)]
    effects = {"main": main, "pair": {"x": knob, "y": kinds, "mean": np.eye(3), "share": 0.1}}
    for place, size in SIZES.items():
        layout = figure_layouts(STUDY)["figure2"] | {"size": size._asdict()}
        layout["panels"] = [{"title": name, "datasets": [name]} for name in names]
        three = {name: STYLES[name] for name in ("hac", "gmm", "mbkm")}
        for kind, figure in {
            "curves": draw(layout, [few[few.dataset == name] for name in names]),
            "cost": draw_costs(layout, costs),
            "selection": draw_selection(picks, few, three, "ARI", size),
            "marginals": draw_marginals(
                {"gmm": effects}, STYLES, "ARI", AWKWARD, size, "pointwise"
            ),
            "comparison": draw_comparisons(comparisons[1:], STYLES, "ARI", size),
        }.items():
            save(figure, [path := folder / f"{kind}-{place}.pdf"])
            drawn[path] = figure, size
    return drawn


def test_each_pdf_has_the_width_and_the_font_size_that_were_asked_for(figures):
    for path, (_, size) in figures.items():
        pdf = path.read_bytes()
        width = float(re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1])
        page = zlib.decompressobj().decompress(pdf.split(b"stream\n", 1)[1])
        fonts = {float(points) for points in re.findall(rb"/F\d+ (\S+) Tf", page)}
        assert width == pytest.approx(72 * size.width), path.name
        assert fonts == {size.font_size - 1, size.font_size}, path.name


def test_no_title_label_or_note_leaves_the_figure(figures):
    for path, (figure, _) in figures.items():
        figure.draw_without_rendering()
        axes = [axis for each in figure.axes for axis in (each.xaxis, each.yaxis)]
        ticks = {text for axis in axes for text in axis.findobj(Text) if text is not axis.label}
        for text in set(figure.findobj(Text)) - ticks:
            if text.get_visible() and text.get_text():
                box = text.get_window_extent()
                assert 0 <= box.x0 < box.x1 <= figure.bbox.x1, (path.name, text)


def test_methods_differ_without_their_colours():
    assert len({(style["marker"], style["dashed"]) for style in STYLES.values()}) == len(STYLES)
    assert STYLES["hac"]["marker"] == STYLES["hac-gold"]["marker"]


def test_a_space_is_stated_with_its_scales_conditions_and_fixed_values():
    space = {
        "k": {"int": [2, "sqrt_n"]},
        "shape": {"choice": ["a&b", "full", 3]},
        "c_1": {"float": [1e-6, 0.5], "log": True, "when": {"shape": ["full", 3]}},
    }
    assert space_in_words(space, {"50%": True}).split("; ") == [
        r"\texttt{k} a whole number from 2 to $\lceil\sqrt{n}\rceil$",
        r"\texttt{shape} one of a\&b, full or 3",
        r"\texttt{c\_1} from 1e-06 to 0.5 on a log scale, if \texttt{shape} is full or 3",
        r"\texttt{50\%} fixed at True",
    ]
    assert space_in_words({}, {}) == "its defaults"


def protocol(comparisons, bands="pointwise", **changes):
    return Protocol(PROVENANCE | changes, comparisons, UNITS, ARI, LABELS, bands).tex()


def test_the_protocol_states_what_ran_and_cites_only_that(comparisons):
    text = " ".join(protocol(comparisons).split())
    for fact in ("50 datasets", "48 came from", "leaves 41", "3,200 rows", "250 tries", "seed 0"):
        assert fact in text
    for fact in ("5 runs of 10 random and 50 guided", "Trials of HAC and", "igraph~1.0.0"):
        assert fact in text
    assert "budgets: up to 400 random tries and 3 Bayesian runs." in text
    assert r"hac-gold: \texttt{linkage} one of" in text and r"clusters} fixed at $k$." in text
    assert bibliography(text).count("@") == 5
    config = PROVENANCE["config"] | {"bayes": {"seeds": 0}}
    plain = protocol(comparisons, "none", config=config, datasets={"iris": {}}, borrowed=[])
    assert not re.search("Bayes|optimize|clustbench|bands|families|earlier", plain)
    assert bibliography(plain).count("@") == 3


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_everything_compiles_in_a_two_column_article(curves, comparisons, figures):
    folder = next(iter(figures)).parent
    plan = {"methods": METHODS, "units": UNITS, "budgets": BUDGETS, "focal": "gmm"}
    both = [*comparisons, *compare_bayes(curves, plan, 1)]
    scores = Scores(curves, ARI, BUDGETS, {name: name for name in DATASETS}, LABELS)
    shares = [[AWKWARD, "min_samples", *["25.0"] * 9]] * 3
    texts = {
        "protocol": protocol(comparisons),
        "comparison": comparison_tex(both, LABELS, ARI),
        "scores": scores.tex(comparisons[-1], "pointwise"),
        "one-budget": comparison_tex(comparisons[:1], LABELS, METRICS["ami"]),
        "table2": Table2([[name] for name in DATASETS[-10:-1]], shares, "ARI").tex(),
    }
    for name, text in texts.items():
        (folder / f"{name}.tex").write_text(text)
    (folder / "protocol.bib").write_text(bibliography(texts["protocol"]))
    body = [rf"\input{{{name}}}" for name in texts if name != "table2"]
    body.append(r"\begin{table*}\input{table2}\end{table*}")
    for path in figures:
        if kind := {"column": "figure", "default": "figure*"}.get(path.stem.split("-")[1]):
            body.append(rf"\begin{{{kind}}}\includegraphics{{{path.name}}}\end{{{kind}}}")
    (folder / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
        + "\n\n".join(body)
        + r"\bibliographystyle{plain}\bibliography{protocol}\end{document}"
    )
    typeset = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper"]
    for command in (typeset, ["bibtex", "paper"], typeset, typeset):
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout
    assert not re.findall("Overfull.*|Float too large.*|.*undefined.*|.*multiply.*", run.stdout)
