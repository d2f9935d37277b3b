from clustune.core.method import Method
from clustune.experiment.agreement import check_agreement
from clustune.storage.arrays import load_dataset
from clustune.storage.tables import table, write_table
from clustune.workflow.batch import adapted
from clustune.workflow.indexes import shared_work
from clustune.workflow.job import Job


def main(job: Job, name: str, methods: list[Method], seed: int) -> None:
    data = load_dataset(job.input("matrix"))
    methods = [adapted(method, job) for method in methods]
    rows = [check_agreement(name, data, method, seed, shared_work(job)) for method in methods]
    for row in rows:
        if not row["agrees"]:
            job.tell(
                f"WARNING: the fast engine and the library disagree for {row['method']} on {name} "
                f"(ARI {row['lowest_ari']:.3f} between them); set engine: library"
            )
    write_table(job.output("agreement"), table("agreement", rows))
