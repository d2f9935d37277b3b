from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clustune.analysis.comparison import compare, compare_bayes, holm
from clustune.core.metric import METRICS
from clustune.report.comparison import draw_comparisons
from clustune.report.comparison_table import SEARCHES, comparison_tex
from clustune.report.page import render
from clustune.report.size import Size
from clustune.report.summary import evidence_lines, rank_lines
from clustune.report.words import p_value


def compared(scores, units=None, sign=1, focal=None):
    curves = scores.rename_axis("dataset").reset_index().melt("dataset", None, "method", "eom")
    curves = curves.dropna()
    units = units or {name: name for name in scores.index}
    return compare(curves.assign(search="random", t=5), units, 5, sign, focal)


def as_tex(*comparisons):
    return comparison_tex(list(comparisons), {m: m.upper() for m in "abc"}, METRICS["ari"])


SCORES = pd.DataFrame(
    np.random.default_rng(0).normal([0.7, 0.4, 0.41], 0.05, (12, 3)),
    list("ABCDEFGHIJKL"),
    list("abc"),
)


def test_p_values_are_scipys():
    result = compared(SCORES)
    assert result.friedman_p == pytest.approx(stats.friedmanchisquare(*SCORES.T.values).pvalue)
    for pair in result.pairs.itertuples():
        test = stats.wilcoxon(SCORES[pair.method], SCORES[pair.other])
        assert pair.p == pytest.approx(test.pvalue)
        assert abs(pair.effect) == pytest.approx(1 - 2 * test.statistic / 78)
    assert (result.ranks["a"], result.cliques()) == (1, [(1, 2)])
    assert compared(SCORES, sign=-1).ranks["a"] == 3


def test_a_dataset_that_a_method_fails_on_is_named_beside_the_ranks():
    scores = SCORES[:7].rename(index={"C": "C_1"})
    scores.loc["C_1", "a"] = np.nan
    result, styles = compared(scores), {m: {"label": m.upper(), "color": "red"} for m in "abc"}
    assert rank_lines(result, 7, gold=["b"]) == [
        "a ranks first at 5 tries, with a mean rank of 1.00, but on only 6 of the 7 datasets.",
        "This leaves out C_1, where a has no result.",
        "b is told the number of classes.",
    ]
    assert r"leaves out C\_1, where A has no result" in as_tex(result)
    note = draw_comparisons([result], styles, "ARI", Size()).get_supxlabel()
    assert "leaves out C_1, where A" in note.replace("\n", " ")


def test_with_no_dataset_in_common_there_are_no_ranks():
    result = compared(pd.DataFrame({"a": [1, np.nan], "b": [np.nan, 1]}, ["X", "Y"]))
    none, *left_out = [*rank_lines(result, 2, []), *evidence_lines(result)]
    assert (none.startswith("There are no ranks"), len(left_out)) == (True, 2)
    assert "A & -- & -- & --" in as_tex(result)


def test_a_tie_is_called_one():
    result = compared(SCORES.assign(b=SCORES.a, d=SCORES.a))
    assert rank_lines(result, 12, []) == [
        "a, b and d tie for first at 5 tries, with a mean rank of 2.00."
    ]
    assert next(evidence_lines(result)).startswith("Each is significantly ahead of 'c' (")
    assert compared(SCORES.assign(b=SCORES.a - 1e-7)).leaders == ["a", "b"]
    assert compared(SCORES.assign(b=SCORES.a - 0.002)).leaders == ["a"]


def test_holm_by_hand():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_encodings_of_a_corpus_count_once_and_too_few_units_get_no_p_value():
    result = compared(SCORES, {name: place // 3 for place, name in enumerate(SCORES.index)})
    assert result.statement.startswith("4 independent datasets: too few")
    assert result.pairs[["p", "p_holm", "friedman_p"]].isna().all(axis=None)


def test_identical_methods_do_not_differ():
    result = compared(SCORES.assign(b=SCORES.a, c=SCORES.a))
    assert (result.friedman_p, set(result.pairs.p_holm), result.cliques()) == (1, {1}, [(0, 2)])


def test_it_says_when_holms_correction_leaves_too_few_datasets():
    scores = pd.DataFrame(
        np.arange(5) + np.random.default_rng(0).random((9, 5)) / 2, columns=list("abcde")
    )
    assert compared(scores).pairs.significant.all()
    assert compared(scores[:8]).statement.endswith("telling a pair apart takes 9")


@given(st.lists(st.integers(-3, 3), min_size=6, max_size=15))
def test_wilcoxons_p_is_exact_with_zeros_and_ties(leads):
    scores = {"a": np.array(leads) / 10, "b": np.zeros(len(leads))}
    rows = [(str(d), m, "random", 1, s) for m in scores for d, s in enumerate(scores[m])]
    curves = pd.DataFrame(rows, columns=["dataset", "method", "search", "t", "eom"])
    found = compare(curves, {d: d for d in curves.dataset}, 1, 1).pairs.p[0]
    signed = np.array([lead for lead in leads if lead])
    ranks = stats.rankdata(abs(signed))
    sums = np.array(list(product([-1, 1], repeat=len(ranks)))) @ ranks
    assert found == pytest.approx(np.mean(abs(sums) >= abs(np.sign(signed) @ ranks)))


def test_the_table_has_each_methods_mean_rank_wins_mark_and_one_p():
    result = compared(SCORES, focal="b")
    rows = {
        line[0]: line.split(" & ")[1:] for line in as_tex(result).splitlines() if line[1] == " "
    }
    ranks = stats.rankdata(-SCORES, axis=1).mean(axis=0)
    p = {m: stats.wilcoxon(SCORES.b, SCORES[m]).pvalue for m in "ac"}
    mean = rf"$\mathbf{{{SCORES.a.mean():.3f}}}$\rlap{{$^\ddagger$}}"
    assert rows["A"] == [mean, "1.00", "12", rf"{3 * p['a']:.3f} \\"]
    assert rows["B"] == [f"${SCORES.b.mean():.3f}$", f"{ranks[1]:.2f}", "0", r"ref. \\"]
    assert rows["C"] == [f"${SCORES.c.mean():.3f}$", f"{ranks[2]:.2f}", "0", rf"{p['c']:.3f} \\"]
    assert as_tex(compared(SCORES)).count(r"\rlap{$^\dagger$}") == 2
    assert "Bayesian" not in as_tex(result)


def test_the_page_has_one_p_for_each_pair():
    context = dict.fromkeys(["name", "alarms", "overview", "left_out", "rankings", "checks"], "")
    context |= {"scores": {"t": 5, "methods": [], "rows": {}}, "diagram": "", "provenance": ""}
    context |= {"searches": SEARCHES, "p_value": p_value, "comparisons": [compared(SCORES)]}
    page = render({"metric": "ARI", "bands": "none"}, **context)
    pairs = page.split('id="pairs"')[1].split("</table>")[0]
    assert (pairs.count("<td>Random search"), pairs.count("<b>")) == (3, 2)
    assert f"<td>{stats.wilcoxon(SCORES.b, SCORES.c).pvalue:.3f}</td></tr>" in pairs


def test_naming_a_method_changes_no_verdict():
    # Six datasets suffice for one test, but not for the three of all pairs.
    scores = SCORES[:6].assign(c=SCORES.b[:6] - 0.1)
    *_, own = evidence_lines(compared(scores, focal="b"))
    assert own == "b is significantly ahead of none and behind none."
    assert dict(compared(scores.assign(b=scores.a)).wins) == {"a": 6, "b": 6, "c": 0}


@pytest.mark.parametrize(
    ("budgets", "shown"), [([1, 3, 4], [4]), ([1, 4, 50], [4, 6]), ([1, 2], [6])]
)
def test_bayesian_budgets_count_every_try_and_reach_a_guided_one(budgets, shown):
    ends = {"random": 50, "bayes": 3, "bayes_total": 6}
    rows = [("d", "a", s, t, t / end) for s, end in ends.items() for t in range(1, end + 1)]
    curves = pd.DataFrame(rows, columns=["dataset", "method", "search", "t", "eom"])
    plan = {"methods": ["a"], "units": {"d": "d"}, "budgets": budgets, "focal": None}
    found = {c.t: c.means["a"] for c in compare_bayes(curves, plan, 1)}
    assert found == pytest.approx({t: t / 6 for t in shown})
    assert compare_bayes(curves[curves.search == "random"], plan, 1) == []


def test_the_column_p_focal_is_corrected_for_one_methods_tests_alone():
    curves = SCORES.rename_axis("dataset").reset_index().melt("dataset", None, "method", "eom")
    units = {name: name for name in SCORES.index}
    own = compare(curves.assign(search="random", t=5), units, 5, 1, "b").against_each()
    own = own.set_index("other")
    p = {other: stats.wilcoxon(SCORES.b, SCORES[other]).pvalue for other in "ac"}
    assert dict(own.p_focal) == pytest.approx({"a": 2 * p["a"], "c": p["c"]})
    assert own.lead["a"] == pytest.approx((SCORES.b - SCORES.a).median())


@pytest.mark.parametrize("sign", [1, -1])
def test_scores_that_differ_by_rounding_share_wins_and_ranks_and_do_not_differ(sign):
    scores = pd.DataFrame({"a": 1.0, "b": 1 - sign * 2e-7, "c": 1 - sign * 0.1}, list("ABCDEFGH"))
    result = compared(scores, sign=sign)
    assert dict(result.wins) == {"a": 8, "b": 8, "c": 0}
    assert dict(result.ranks) == {"a": 1.5, "b": 1.5, "c": 3}
    assert dict(result.against_each().set_index("other").significant) == {"b": False, "c": True}


def test_small_steps_do_not_add_up_to_a_tie():
    scores = pd.DataFrame({"a": 1.0, "b": 0.9996, "c": 0.9992, "d": 0.9988}, ["A"])
    assert dict(compared(scores).ranks) == {"a": 1.5, "b": 1.5, "c": 3.5, "d": 3.5}


@given(st.integers(0, 999))
def test_rounding_errors_change_neither_the_ranks_nor_friedmans_p(seed):
    random = np.random.default_rng(seed)
    scores = pd.DataFrame(random.integers(1, 4, (8, 3)) / 4, columns=list("abc"))
    blurred = compared(scores + random.normal(0, 1e-7, scores.shape))
    assert dict(blurred.ranks) == pytest.approx(dict((-scores).rank(axis=1).mean()))
    assert blurred.friedman_p == pytest.approx(stats.friedmanchisquare(*scores.T.values).pvalue)


def test_the_caption_says_when_no_pair_could_be_significant():
    # Of six datasets the least p is 2 / 64, which Holm triples. Of seven it is 2 / 128.
    assert "too few for a significant" in as_tex(compared(SCORES[:6]))
    assert "too few" not in as_tex(compared(SCORES[:7]))
