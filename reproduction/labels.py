"""How much of EoM is left when the try is picked with few labels or none."""

from typing import Any

import pandas as pd
from curves import TUNED, eom
from shared import T, results


def facts() -> dict[str, Any]:
    selection = results("selection").query("method in @TUNED")
    picked = selection[selection.t == T].pivot_table("expected", "selector", "method", sort=False)
    datasets = selection.dataset.unique()  # Trials from a baseline have no selection curves.
    blind, oracle = (eom("random", t).loc[datasets, TUNED].mean() for t in (1, T))
    scores = pd.concat([blind.to_frame("at random").T, picked, oracle.to_frame("all labels").T])
    means = scores[TUNED].mean(axis=1)
    gained = (means - means.iloc[0]) / (means.iloc[-1] - means.iloc[0])

    gaining = results("tuning").query("method in @TUNED and eom_max_t - eom_1 >= 0.05")
    needed = gaining[gaining.dataset.isin(datasets)].labels_needed
    counts = [int(name[7:]) for name in picked.index if name.startswith("labels:")]
    return {
        "table": pd.DataFrame({"ARI": means, "Of the gain": gained.map("{:z.0%}".format)}),
        "datasets": len(datasets),
        "enough": {count: (needed <= count).sum() / len(needed) for count in counts},
    }
