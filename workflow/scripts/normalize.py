from dataclasses import replace
from pathlib import Path

from clustune.core.dataset import Dataset, summary
from clustune.data.matrices.classes import with_usable_classes
from clustune.data.matrices.strict import load, to_dataset
from clustune.data.options import Options
from clustune.data.reading import read_file
from clustune.errors import blame
from clustune.experiment.defaults import preprocess_for_study
from clustune.storage.arrays import load_dataset, write_dataset
from clustune.workflow.job import running, tell

params, entry = snakemake.params, snakemake.params.entry


def read(options: Options) -> Dataset:
    if snakemake.input.embeddings:
        return load_dataset(snakemake.input.embeddings[0])
    if entry["path"]:
        return load(Path(entry["path"]), options)
    sheet = replace(read_file(Path(snakemake.input.table[0]), options), declared=True)
    return to_dataset(sheet, replace(options, label=options.label or sheet.names[-1], ids="none"))


with running(snakemake), blame(entry["name"]):
    data = with_usable_classes(read(Options.of(entry)), entry["label"])
    data = preprocess_for_study(data, params.preprocess, params.seed, params.adapts)
    tell(f"{entry['name']}: {summary(data)}")
    write_dataset(snakemake.output.matrix, data)
