from pathlib import Path

from clustune.experiment.summary import summary_text
from clustune.report.escape import spreadsheet
from clustune.storage.files import read_json, write_text
from clustune.storage.tables import write_table
from clustune.workflow.job import running
from clustune.workflow.stored import read_results

output, params = snakemake.output, snakemake.params

with running(snakemake):
    results = read_results(snakemake.input, params.outline)
    provenance = read_json(snakemake.input.provenance)
    write_table(output.selection, results.selection, provenance)
    write_table(output.tuning, results.tuning, provenance)
    clusters = results.clusters.assign(dataset=lambda rows: rows.dataset.map(spreadsheet))
    write_text(output.clusters, clusters.to_csv(index=False))
    write_text(output.summary, summary_text(results, Path(output.summary).parent, **params.recipes))
