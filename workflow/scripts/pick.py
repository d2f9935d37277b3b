from dataclasses import asdict
from pathlib import Path

from clustune.clustering.picked import pick_clusters
from clustune.clustering.request import Request
from clustune.core.dataset import row_numbers
from clustune.data.options import Options
from clustune.data.reading import read_sheet
from clustune.errors import blame
from clustune.storage.arrays import load_dataset
from clustune.storage.files import read_json, write_json
from clustune.workflow.job import Job


def main(job: Job, name: str, entry: dict, folder: str | None, seed: int) -> None:
    if job.inputs.get("encoder"):
        folder = read_json(job.input("encoder"))["folder"]
    rows = row_numbers(load_dataset(job.input("matrix")))
    with blame(name):
        sheet, options = read_sheet(Path(entry["path"]), Options.of(entry))
        request = Request(encoder=folder, seed=seed, threads=job.threads)
        picked = pick_clusters(sheet, options, rows, request)
    write_json(job.output("picked"), {name: asdict(picked)})
