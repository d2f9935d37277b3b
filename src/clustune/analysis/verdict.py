"""Decide which method to recommend on a dataset, and how sure that is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clustune.methods import GOLD

Findings = dict[str, Any]
_CLEAR_SILHOUETTE = 0.05  # above that of the same setting on data without clusters


@dataclass(frozen=True)
class Verdict:
    ranked: list[Findings]  # best first
    clear_lead: bool | None  # None where it cannot be told
    beats_chance: bool | None
    knob: str | None
    knob_share: float | None

    @property
    def leader(self) -> Findings:
        return self.ranked[0]


def verdicts(findings: list[Findings], importance: pd.DataFrame, sign: int) -> dict[str, Verdict]:
    by_dataset: dict[str, list[Findings]] = {}
    for found in findings:
        by_dataset.setdefault(found["dataset"], []).append(found)
    return {
        name: _decide(found, importance[importance.dataset == name], sign)
        for name, found in by_dataset.items()
    }


def _decide(findings: list[Findings], importance: pd.DataFrame, sign: int) -> Verdict:
    # A gold-k method is told what a user would not know.
    findings = [f for f in findings if f["method"] not in GOLD] or findings
    clear_lead = beats_chance = None
    if "stability" in findings[0]:
        table = pd.DataFrame([{**f["indices"], "stability": f["stability"]} for f in findings])
        ranks = table.rank(ascending=False, na_option="bottom").mean(axis=1)
        ranked = [findings[i] | {"rank": ranks[i]} for i in ranks.sort_values(kind="stable").index]
        real, blob = ranked[0]["silhouettes"]
        beats_chance = real > blob + _CLEAR_SILHOUETTE
    else:
        ranked = sorted(findings, key=lambda f: -sign * f["eom_max_t"])
        if len(ranked) > 1:
            # A borrowed method's error over rows is unknown, so it takes the largest known.
            unknown = max(f.get("row_error", 0) for f in ranked)
            errors = [e for f in ranked[:2] for e in (f["error"], f.get("row_error", unknown))]
            lead = abs(ranked[0]["eom_max_t"] - ranked[1]["eom_max_t"])
            clear_lead = bool(lead > 1.96 * np.linalg.norm(errors))
        if "chance" in ranked[0]:
            tested = [f for f in ranked if "chance" in f]
            beats_chance = max(f["gain"] for f in tested) > max(f["chance"] for f in tested)
    mine = importance[importance.method == ranked[0]["method"]]
    main = mine[mine.parameters.isin(ranked[0]["ranges"])].dropna(subset="share")
    knob = main.loc[main.share.idxmax()] if len(main) else {}
    return Verdict(ranked, clear_lead, beats_chance, knob.get("parameters"), knob.get("share"))
