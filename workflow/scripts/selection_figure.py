from pathlib import Path

from clustune.report.diagnostics import draw_selection
from clustune.report.figures import save
from clustune.report.size import Size
from clustune.storage.tables import read_table
from clustune.workflow.job import running

params = snakemake.params

with running(snakemake):
    selection, curves = read_table(snakemake.input.selection), read_table(snakemake.input.curves)
    figure = draw_selection(selection, curves, params.styles, params.metric, Size(**params.size))
    save(figure, map(Path, snakemake.output))
