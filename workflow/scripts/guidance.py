import numpy as np
import pandas as pd

from clustune.conclusions import Conclusions
from clustune.report.escape import spreadsheet
from clustune.storage import read_json, write_text
from clustune.tables import combine, table, write_table
from clustune.task import Task


def selection_rows(found: dict, curve: dict) -> pd.DataFrame:
    expected, margin = np.array(curve["expected"]), 1.96 * np.array(curve["error"])
    names = {"dataset": found["dataset"], "method": found["method"], "selector": curve["selector"]}
    band = {"low": expected - margin, "high": expected + margin}
    return pd.DataFrame({**names, "t": np.arange(len(expected)) + 1, "expected": expected, **band})


def main(task: Task) -> None:
    study, provenance = Conclusions(task), read_json(task.input("provenance"))
    curves = (selection_rows(found, c) for found in study.findings for c in found["selection"])
    write_table(task.output("selection"), combine("selection", curves), provenance)
    write_table(task.output("tuning"), table("tuning", study.findings), provenance)
    clusters = [
        (spreadsheet(name), row, cluster)
        for name, verdict in study.verdicts.items()
        for row, cluster in zip(*verdict.leader.get("clusters", ([], [])), strict=True)
    ]
    frame = pd.DataFrame(clusters, columns=["dataset", "row", "cluster"])
    write_text(task.output("clusters"), frame.to_csv(index=False))
