from pathlib import Path

from clustune.algorithms.outside.environment import build
from clustune.storage.files import write_json
from clustune.workflow.job import running, tell

with running(snakemake):
    tell(f"Making the environment of {Path(snakemake.params.file).name} ready")
    write_json(snakemake.output.ready, {"prefix": str(build(snakemake.params.file))})
