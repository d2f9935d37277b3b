from dataclasses import replace
from pathlib import Path

from clustune.data.matrices.strict import load
from clustune.data.options import Options
from clustune.data.sources.embedding import CachedEncoder
from clustune.data.sources.torch_model import torch_model
from clustune.errors import blame
from clustune.storage.arrays import write_dataset
from clustune.storage.files import read_json
from clustune.storage.places import STORE
from clustune.workflow.job import Job

BATCH_SIZE = 512  # Another size would round the vectors otherwise, and orphan stored trials.


def main(job: Job, entry: dict, folder: str | None, cache: str) -> None:
    with blame(entry["name"]):
        path = Path(entry["path"] or job.input("table"))
        data = load(path, Options.of(entry))

    def progress(share: float) -> None:
        done = round(share * len(data.X))
        job.tell(f"{entry['name']}: embedded {done:,} of {len(data.X):,} texts")

    folder = folder or read_json(job.input("encoder"))["folder"]
    encoder = CachedEncoder(torch_model(folder), STORE / "embeddings" / cache)
    X = encoder.embed(list(data.X), BATCH_SIZE, progress)
    write_dataset(job.output("embeddings"), replace(data, X=X))
