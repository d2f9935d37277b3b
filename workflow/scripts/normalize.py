from dataclasses import replace
from pathlib import Path

from clustune.core.dataset import Dataset, summary
from clustune.data.matrices.classes import with_usable_classes
from clustune.data.matrices.strict import load_entry, to_dataset
from clustune.data.options import Options
from clustune.data.reading import read_file
from clustune.data.sources.clustbench import clustbench_dataset
from clustune.errors import blame
from clustune.experiment.defaults import preprocess_for_study
from clustune.storage.arrays import load_dataset, write_dataset
from clustune.storage.tables import read_table
from clustune.workflow.job import running, tell

params, entry = snakemake.params, snakemake.params.entry


def read() -> Dataset:
    if snakemake.input.embeddings:
        return load_dataset(snakemake.input.embeddings[0])
    if entry["path"]:
        return load_entry(Path(entry["path"]), entry)
    if entry["name"].startswith("clustbench/") and not entry["openml"]:
        return clustbench_dataset(read_table(snakemake.input.table[0]))
    options = Options.of(entry)
    sheet = replace(read_file(Path(snakemake.input.table[0]), options), declared=True)
    options = replace(options, label=options.label or sheet.names[-1], ids="none")
    return with_usable_classes(to_dataset(sheet, options), entry["label"])


with running(snakemake), blame(entry["name"]):
    data = preprocess_for_study(read(), params.preprocess, params.seed, params.adapts)
    tell(f"{entry['name']}: {summary(data)}")
    write_dataset(snakemake.output.matrix, data)
