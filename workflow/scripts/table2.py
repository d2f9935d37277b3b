from clustune.report.table2 import Table2
from clustune.storage.files import write_text
from clustune.storage.tables import read_table
from clustune.workflow.job import running

with running(snakemake):
    table = Table2.build(read_table(snakemake.input.importance), snakemake.params.layout)
    write_text(snakemake.output.csv, table.csv())
    write_text(snakemake.output.md, table.md())
    write_text(snakemake.output.tex, table.tex())
