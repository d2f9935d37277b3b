"""`tables.py FILE PARTS...`: gather the scores, and put their tables into docs/picking.md."""

import sys
from pathlib import Path

import pandas as pd
from markdown import fill, table
from rivals import OF_MIXED_TABLES, RIVALS

_BATTERY = {"table": "Tables", "wide": "Wide", "counts": "Counts", "series": "Series"}
_OTHER = {"shape": "Shapes", "mixed": "Mixed", "numeric": "Large", "text": "Text", "cells": "Cells"}
_COMPARED = ["clustune", "by words alone", *RIVALS, *OF_MIXED_TABLES]


def tables(scores: pd.DataFrame) -> dict[str, str]:
    wide = scores.pivot(index=["kind", "set"], columns="what", values="value")
    real = wide.loc[list(_BATTERY)]
    kinds = {title: wide.loc[kind] for kind, title in (_BATTERY | _OTHER).items()}
    groups = {"Battery": real} | kinds
    means = pd.DataFrame({f"{title} ({len(rows)})": rows.mean() for title, rows in groups.items()})
    labelled = pd.DataFrame(
        {
            f"{count} labels ({real[f'{count} asked'].count()} sets)": {
                "None of them": real.clustune[real[f"{count} asked"].notna()].mean(),
                "On random rows": real[f"{count} random"].mean(),
                "On `rows_to_label`": real[f"{count} asked"].mean(),
                "The best of the pool": real[f"{count} pool"].mean(),
            }
            for count in (20, 50)
        }
    )
    clouds = scores[scores.kind == "cloud"].groupby("what").value
    cases = {f"one cloud, {what}": flags for what, flags in clouds}
    cases["a pick above ARI 0.5"] = wide["has structure"][wide.clustune > 0.5]
    structure = {name: f"{flags.sum():.0f} of {len(flags)}" for name, flags in cases.items()}
    return {
        "without labels": table(means.loc[[*_COMPARED, "best of five", "best of the pool"]]),
        "with labels": table(labelled),
        "trust": table(_trust(wide.loc[[*_BATTERY, "mixed"]], real)),
        "structure": table(pd.DataFrame({"`has_structure_` is true": structure})),
    }


def _trust(sets: pd.DataFrame, battery: pd.DataFrame) -> pd.DataFrame:
    mean, total = sets.mean(), sets.sum()
    claims = {
        "Mean F1 of the rules, on the mixed tables": mean["rule F1"],
        "ARI of the best level less that of the pick, on the battery": (
            battery["best level"] - battery.clustune
        ).mean(),
        "Share of the stable clusters that are found again": total["stable and found"]
        / total["stable"],
        "Share of those found again that were called stable": total["stable and found"]
        / total["found"],
        "AUC of `confidence_`": mean["confidence AUC"],
        "AUC of a row's silhouette": mean["silhouette AUC"],
        "Share of a class left out that is flagged as novel": mean["novel flagged"],
        "Share of usual rows that is flagged": mean["usual flagged"],
    }
    return pd.DataFrame({"Score": claims})


def main(path: str, *parts: str) -> None:
    scores = pd.concat(map(pd.read_csv, parts)).sort_values(["kind", "set", "what"])
    scores.to_csv(path, index=False, float_format="%.4f")
    fill(Path("docs/picking.md"), tables(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
