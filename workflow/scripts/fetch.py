from pathlib import Path

from clustune.data.sources.fetching import fetch_table, unusable_on_error
from clustune.errors import blame
from clustune.storage.tables import write_table
from clustune.workflow.job import running, tell

params, table = snakemake.params, Path(snakemake.output.table)

with running(snakemake), blame(params.dataset), unusable_on_error():
    if not table.exists():
        write_table(table, fetch_table(params.source, params.network | {"tell": tell}))
