from clustune.storage.files import read_json
from clustune.storage.seals import present
from clustune.storage.tables import combine, read_table, write_table
from clustune.workflow.job import running

with running(snakemake):
    own = [("metric", "=", snakemake.wildcards.metric)]
    curves = combine("curves", (read_table(path, own) for path in present(snakemake.input.curves)))
    write_table(snakemake.output.curves, curves, read_json(snakemake.input.provenance))
