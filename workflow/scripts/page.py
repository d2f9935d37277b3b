from pathlib import Path

from clustune.experiment.page import study_page
from clustune.storage.files import write_text
from clustune.workflow.job import running
from clustune.workflow.stored import read_by_dataset, read_results

params, html = snakemake.params, Path(snakemake.output.html)

with running(snakemake):
    page = study_page(
        html.parent.name,
        read_results(snakemake.input, params.outline),
        read_by_dataset(snakemake.input.marginals),
        Path(snakemake.input.provenance).read_text("utf-8"),
        params.styles,
        params.titles,
        params.bands,
        **params.recipes,
    )
    write_text(html, page)
