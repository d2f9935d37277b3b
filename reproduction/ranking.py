"""All methods on each suite at 1, 10 and 50 tries, beside one call of `clustune cluster`."""

from pathlib import Path
from typing import Any

import pandas as pd
from curves import SUITES, TUNED, is_in, tries_to_reach
from shared import NEWER, T, by_family, family, results, study_named

from clustune.analysis.comparison import compare
from clustune.analysis.curves import suite_curves
from clustune.experiment.layout import figure_layouts
from clustune.report.figures import draw, save

_CALL = "**`clustune cluster`**"
_BUDGETS = {1: "1 try", 10: "10 tries", T: f"{T} tries"}
# Those of clustbench among the sets of picker/sets.py. iris5 is a part of iris.
_LEARNT = {
    "fcps": ["atom", "chainlink", "hepta", "lsun", "target"],
    "graves": ["dense"],
    "other": ["iris", "iris5"],
    "sipu": ["aggregation", "compound", "jain", "pathbased", "r15", "spiral", "unbalance"],
    "wut": ["mk2"],
}


def _calls(study: str) -> pd.Series:
    return results("one_call", study).set_index("dataset").score


def _curves(study: str, calls: pd.Series) -> pd.DataFrame:
    """Those of random search on these datasets, and a level one for the call."""
    curves = results("curves", study).query("search == 'random' and dataset in @calls.index")
    curves = curves[~curves.method.str.endswith("-gold")]
    level = curves.drop_duplicates(["dataset", "t"]).assign(method=_CALL)
    return pd.concat([curves, level.assign(eom=level.dataset.map(calls))])


def _cells(curves: pd.DataFrame, t: int) -> pd.Series:
    """Each method's mean score and mean rank, marked if it is significantly behind the first."""
    compared = compare(curves, {name: family(name) for name in curves.dataset}, t, 1)
    behind = set(compared.against_each().query("significant").other)
    return pd.Series(
        {
            method: f"{compared.means[method]:.3f} ({rank:.1f}){'†' * (method in behind)}"
            for method, rank in compared.ranks.items()
        }
    )


def _suite(curves: pd.DataFrame) -> dict[str, Any]:
    cells = {title: _cells(curves, t) for t, title in _BUDGETS.items()}
    table = pd.DataFrame(cells, index=cells[_BUDGETS[T]].index)
    scores = curves.pivot(index="dataset", columns=["method", "t"], values="eom")
    means = by_family(scores).mean().unstack("t")
    table["To match"] = tries_to_reach(means.drop(_CALL), means.loc[_CALL, 1])
    return {"table": table.fillna(""), "datasets": len(scores), "families": len(by_family(scores))}


def _in_suite(suite: str) -> pd.Series:
    calls = _calls("reproduction")
    return calls[[is_in(suite, dataset) for dataset in calls.index]]


def facts() -> dict[str, Any]:
    learnt = [f"clustbench/{battery}/{name}" for battery in _LEARNT for name in _LEARNT[battery]]
    calls = _calls("clustbench")
    clustbench = _suite(_curves("clustbench", calls))
    unseen = _cells(_curves("clustbench", calls.drop(learnt)), T)
    clustbench["table"].insert(3, f"{T} tries, unseen sets", unseen)
    return {
        **{suite: _suite(_curves("today", _in_suite(suite))) for suite in SUITES},
        "clustbench": clustbench,
        "learnt": [name for names in _LEARNT.values() for name in names],
        "methods": [*TUNED, *NEWER],
    }


def draw_on_figure1(path: Path) -> None:
    layout = figure_layouts(study_named("reproduction"))["figure1"]
    curves, panels = results("curves").query("method in @TUNED"), []
    for suite, panel in zip(SUITES, layout["panels"], strict=True):
        rows = curves[curves.dataset.isin(panel["datasets"])]
        means = suite_curves(rows, layout["suite_band"])[0]
        level = means[["search", "t"]].drop_duplicates().assign(eom=_in_suite(suite).mean())
        panels.append(pd.concat([means, level.assign(method="call")]))
    call = {"name": "call", "label": "clustune cluster", "color": "black", "dashed": True}
    layout["methods"] += [call]
    layout["notes"] = ["The dashed line is one call without labels; the others pick by all labels."]
    save(draw(layout, panels), [path])
