from clustune.storage.arrays import load_dataset, write_index
from clustune.workflow.indexes import build_index
from clustune.workflow.job import Job


def main(job: Job, algorithm: str) -> None:
    X = load_dataset(job.input("matrix")).X
    write_index(job.output("index"), build_index(job, algorithm, X, job.threads))
