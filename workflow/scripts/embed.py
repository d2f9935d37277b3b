from dataclasses import replace
from pathlib import Path

from clustune.data.matrices.strict import load_entry
from clustune.data.sources.embedding import CachedEncoder
from clustune.data.sources.torch_model import torch_model
from clustune.errors import blame
from clustune.storage.arrays import write_dataset
from clustune.storage.files import read_json
from clustune.storage.places import STORE
from clustune.workflow.job import running, tell

BATCH_SIZE = 512  # Another size would round the vectors otherwise, and orphan stored trials.
params, entry = snakemake.params, snakemake.params.entry


def progress(share: float) -> None:
    tell(f"{entry['name']}: embedded {round(share * len(data.X)):,} of {len(data.X):,} texts")


with running(snakemake):
    with blame(entry["name"]):
        data = load_entry(Path(entry["path"] or snakemake.input.table[0]), entry)
    folder = params.encoder_folder or read_json(snakemake.input.encoder[0])["folder"]
    encoder = CachedEncoder(torch_model(folder), STORE / "embeddings" / params.cache)
    X = encoder.embed(list(data.X), BATCH_SIZE, progress)
    write_dataset(snakemake.output.embeddings, replace(data, X=X))
