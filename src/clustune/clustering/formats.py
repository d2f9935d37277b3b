"""Bring a stored model of any earlier format up to today's."""

import re
from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np

from clustune.picking.rare_groups import NO_GROUPS

FORMAT = 3

Stored = dict[str, Any]


def upgraded(stored: Stored, version: int) -> Stored:
    for upgrade in (_from_format_1, _from_format_2)[version - 1 :]:
        stored = upgrade(stored)
    return stored


def _from_format_2(stored: Stored) -> Stored:
    """It had one id column at most, and a strftime format for each column of dates."""
    name = stored.pop("id_column")
    stored["id_columns"] = [name] if name else []
    for column in stored["coding"]["quantities"]:
        if column["kind"] == "Dates":
            order = "".join(re.findall("%([dmyY])", column.pop("format"))).lower()
            column["order"] = order if order in ("dmy", "mdy") else ""
    return stored


def _from_format_1(stored: Stored) -> Stored:
    """It had lists of columns by their kind, and one record of all encodings."""
    schema, coding = stored.pop("schema"), stored.pop("coding")
    quantities: list[Stored] = []
    for are_dates, run in groupby(schema["numbers"], schema["dates"].__contains__):
        if are_dates:
            quantities += [
                {"kind": "Dates", "names": [n], "format": schema["dates"][n]} for n in run
            ]
        else:
            quantities.append({"kind": "Numbers", "names": list(run)})
    others = [
        {"kind": "Categories", "names": [name], "levels": levels}
        for name, levels in coding["levels"].items()
    ]
    if coding["words"] or coding["encoder"]:
        keys = ["words", "encoder", *(["weights", "centre", "axes"] if len(coding["axes"]) else [])]
        prose = {"kind": "Prose", "names": schema["texts"], "any_script": False}
        others.append(prose | {key: coding[key] for key in keys})
    stored["clusterings"] = [_clustering(stored["assigners"], *at) for at in stored.pop("places")]
    for assigner in stored["assigners"]:
        assigner["opinions"] = assigner.pop("labels")
    stored["current"] = {"which": 0, "homes": stored["clusterings"][0]["homes"]}
    stored["request"] = {"wanted": None, "noise": stored.pop("noise")}
    stored |= {"rare": asdict(NO_GROUPS), "search": None, "usual": [], "portraits": {}}
    stored["inputs"] = stored.pop("positions")
    stored["coding"] = {
        "quantities": quantities,
        "filler": {"used": coding["used"], "donors": coding["donors"], "averages": True},
        "others": others,
        "decimal": schema["decimal"],
    }
    return stored


def _clustering(assigners: list[Stored], assigner: int, number: int) -> Stored:
    """It had only the labels of its exemplars, so each cluster is one part, in one level."""
    labels = assigners[assigner]["labels"][number]
    sizes = np.bincount(labels)
    return {
        "method": "unknown",
        "params": {},
        "support": np.nan,
        "assigner": assigner,
        "parts": labels,
        "rare_parts": np.empty(0, int),
        "homes": np.arange(len(sizes)),
        "sizes": sizes,
        "gaps": np.ones(len(sizes) - 1, int),
        "heights": [0],
    }
