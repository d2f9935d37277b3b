from pathlib import Path

from clustune.experiment.provenance import budgets_of, completed, portable
from clustune.storage.files import read_about, write_json
from clustune.storage.housekeeping import remove_other_metrics
from clustune.storage.seals import present
from clustune.storage.tables import combine, read_table, write_table
from clustune.workflow.job import running

inputs, output, params = snakemake.input, snakemake.output, snakemake.params

with running(snakemake):
    read = [(params.datasets[p.parent.name], read_about(p)) for p in present(inputs.matrices)]
    tables = {
        kind: combine(kind, map(read_table, present(inputs[kind])))
        for kind in ("trials", "curves", "cost_curves", "importance", "agreement")
    }
    provenance = completed(params.provenance, read) | {"budgets": budgets_of(tables["trials"])}
    provenance = portable(provenance) if params.relative_paths else provenance
    write_json(output.provenance, provenance, indent=2)
    for kind, table in tables.items():
        write_table(output[kind], table, provenance)
    remove_other_metrics(Path(output.provenance).parent, kept=params.other_metrics)
