"""Decide which method to recommend on a dataset, and how sure that is."""

import numpy as np
import pandas as pd

from clustune.core.comparison import ties
from clustune.core.findings import Assessment, Picked, Verdict


def decide(
    rivals: list[Assessment], importance: pd.DataFrame, sign: int, picked: Picked | None = None
) -> Verdict:
    """`importance` holds the shares on the rivals' dataset, and `picked` its clusters."""
    ranked = sorted(rivals, key=lambda found: -sign * found.ease.eom_max_t)
    if picked:
        ranked.sort(key=lambda found: -(found.ari_with_picker or 0))
        tied = [f for f in ranked if f.ari_with_picker == ranked[0].ari_with_picker]
        return Verdict(ranked, tied, beats_chance=picked.has_structure, picked=picked)
    tied = [f for f in ranked if ties(f.ease.eom_max_t, ranked[0].ease.eom_max_t)]
    clear_lead = (len(tied) == 1 and _leads_clearly(ranked)) if len(ranked) > 1 else None
    beats_chance = None
    if ranked[0].chance:
        tests = [found.chance for found in ranked if found.chance]
        beats_chance = bool(max(t.gain for t in tests) > max(t.shuffled for t in tests))
    mine = importance[importance.method == ranked[0].method]
    main = mine[mine.parameters.isin(ranked[0].ease.ranges)].dropna(subset="share")
    knob = main.loc[main.share.idxmax()] if len(main) else {}
    return Verdict(
        ranked, tied, clear_lead, beats_chance, knob.get("parameters"), knob.get("share")
    )


def _leads_clearly(ranked: list[Assessment]) -> bool:
    # A borrowed method's error over rows is unknown, so it takes the largest known.
    unknown = max((found.chance.row_error for found in ranked if found.chance), default=0)
    errors = [(f.ease.error, f.chance.row_error if f.chance else unknown) for f in ranked[:2]]
    lead = abs(ranked[0].ease.eom_max_t - ranked[1].ease.eom_max_t)
    return bool(lead > 1.96 * np.linalg.norm(errors))
