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
from clustune.workflow.job import running

params, entry, fetched = snakemake.params, snakemake.params.entry, snakemake.input.encoder

with running(snakemake), blame(entry["name"]):
    encoder = read_json(fetched[0])["folder"] if fetched else params.encoder_folder
    rows = row_numbers(load_dataset(snakemake.input.matrix))
    sheet, options = read_sheet(Path(entry["path"]), Options.of(entry))
    request = Request(encoder=encoder, seed=params.seed, threads=snakemake.threads)
    picked = pick_clusters(sheet, options, rows, request)
    write_json(snakemake.output.picked, {entry["name"]: asdict(picked)})
