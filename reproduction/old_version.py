"""The paper's two claims on mini-batch k-means, under the scikit-learn that its authors pinned."""

from typing import Any

import pandas as pd
from claims import beats, start_against_steps
from curves import against, eom, shares
from shared import TABLE_2, T, papers_shares

_OLD, _OLD_GOLD = "mbkm-0.24", "mbkm-0.24-gold"


def _table2() -> pd.DataFrame:
    theirs = papers_shares()[TABLE_2]["mbkm-gold"]
    old = shares(_OLD_GOLD, "text", "old-mbkm-gold").loc[TABLE_2, theirs.index]
    return pd.DataFrame({"The paper": theirs, "0.24.2": 100 * old}).rename("`{}`".format).T


def _against_hac(search: str) -> dict[str, str]:
    old = eom(search, T, study="old-mbkm")[_OLD]
    now = eom(search, T).loc[old.index]
    return {
        "verdict": beats(old, now.hac),
        "old": against(old, now.hac),
        "now": f"{now.mbkm.mean():.3f}",
    }


def facts() -> dict[str, Any]:
    start, steps = start_against_steps("text", _OLD_GOLD, "old-mbkm-gold")
    return {
        "table2": _table2(),
        "start": start,
        "steps": steps,
        "datasets": len(eom("random", T, study="old-mbkm")),
        "random": _against_hac("random"),
        "bayes": _against_hac("bayes"),
    }
