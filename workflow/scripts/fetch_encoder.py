from pathlib import Path

from clustune.data.sources.downloads import save_encoder
from clustune.storage.files import write_json
from clustune.workflow.job import running, tell

params, note = snakemake.params, Path(snakemake.output.encoder)

with running(snakemake):
    if not note.exists():
        save_encoder(params.encoder, note.with_suffix(""), params.network | {"tell": tell})
        write_json(note, {"folder": str(note.with_suffix(""))})
