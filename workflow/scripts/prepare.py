from pathlib import Path

from clustune.storage.arrays import write_index
from clustune.workflow.job import running
from clustune.workflow.stored_dataset import StoredDataset

params = snakemake.params

with running(snakemake, library_threads=1):
    dataset = StoredDataset(Path(snakemake.input.matrix), params.memory_mb)
    index = dataset.build_index(params.algorithm, params.fresh, snakemake.threads)
    write_index(snakemake.output.index_file, index)
