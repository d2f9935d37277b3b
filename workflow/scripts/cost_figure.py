from pathlib import Path

from clustune.report.cost import draw_costs
from clustune.report.figures import save
from clustune.storage.tables import read_table
from clustune.workflow.job import running

with running(snakemake):
    curves = read_table(snakemake.input.cost_curves)
    save(draw_costs(snakemake.params.layout, curves), map(Path, snakemake.output))
