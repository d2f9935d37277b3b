from pathlib import Path

from clustune.analysis.curves import suite_curves
from clustune.errors import listed
from clustune.report.figures import draw, save
from clustune.storage.tables import read_table
from clustune.workflow.job import running

layout = snakemake.params.layout

with running(snakemake):
    curves = read_table(snakemake.input.curves)
    curves = curves[curves.method.isin([style["name"] for style in layout["methods"]])]
    panels, left_out = [], []
    for panel in layout["panels"]:
        rows = curves[curves.dataset.isin(panel["datasets"])]
        used = set(rows.dataset)
        if "suite_band" in layout:
            rows, used = suite_curves(rows, layout["suite_band"], layout["families"])
            panel["title"] += f" (mean of {len({layout['families'].get(n, n) for n in used})})"
        panels.append(rows)
        left_out += [name for name in panel["datasets"] if name not in used]
    notes = [f"Left out for missing results: {listed(left_out, 6)}."] if left_out else []
    save(draw({**layout, "notes": notes}, panels), map(Path, snakemake.output))
