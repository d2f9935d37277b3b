from pathlib import Path

from clustune.report.diagnostics import draw_marginals
from clustune.report.figures import save
from clustune.report.size import Size
from clustune.workflow.job import running
from clustune.workflow.stored import read_by_dataset

params = snakemake.params

with running(snakemake):
    marginals = read_by_dataset(snakemake.input.marginals).get(params.dataset, {})
    figure = draw_marginals(
        marginals, params.styles, params.metric, params.dataset, Size(**params.size), params.bands
    )
    save(figure, map(Path, snakemake.output))
