from clustune.data.sources.downloads import save_encoder
from clustune.storage.files import write_json
from clustune.workflow.job import Job


def main(job: Job, encoder: str) -> None:
    folder = job.output("encoder").with_suffix("")
    save_encoder(encoder, folder, job.runtime["network"] | {"tell": job.tell})
    write_json(job.output("encoder"), {"folder": str(folder)})
