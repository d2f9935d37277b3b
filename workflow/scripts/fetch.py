from clustune.data.sources.fetching import fetch_table, unusable_on_error
from clustune.errors import blame
from clustune.storage.tables import write_table
from clustune.workflow.job import Job


def main(job: Job, name: str, source: dict) -> None:
    network = job.runtime["network"] | {"tell": job.tell}
    with blame(name), unusable_on_error():
        write_table(job.output("table"), fetch_table(source, network))
