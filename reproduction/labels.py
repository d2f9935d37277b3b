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
    scores = scores[TUNED].assign(mean=lambda frame: frame.mean(axis=1))
    kept = scores["mean"] / scores["mean"].iloc[-1]
    gained = (scores["mean"] - scores["mean"].iloc[0]) / (oracle - blind).mean()

    gaining = results("tuning").query("method in @TUNED and eom_max_t - eom_1 >= 0.05")
    needed = gaining[gaining.dataset.isin(datasets)].labels_needed
    counts = [int(name[7:]) for name in picked.index if name.startswith("labels:")]
    unaided = [name for name in picked.index if not name.startswith("labels:")]
    return {
        "table": scores.assign(
            **{"of EoM": kept.map("{:.0%}".format), "of the gain": gained.map("{:z.0%}".format)}
        ),
        "datasets": len(datasets),
        "selector": kept[unaided].idxmax(),
        "kept": kept,
        "gained": gained,
        "pairs": len(needed),
        "enough": {count: (needed <= count).sum() / len(needed) for count in counts},
    }
