from pathlib import Path

from clustune.report.diagnostics import draw_selection
from clustune.report.figures import save
from clustune.storage.tables import read_table
from clustune.workflow.job import running

params = snakemake.params

with running(snakemake):
    selection, curves = read_table(snakemake.input.selection), read_table(snakemake.input.curves)
    save(
        draw_selection(selection, curves, params.styles, params.metric), map(Path, snakemake.output)
    )
