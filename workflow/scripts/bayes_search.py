from functools import partial

from clustune.core.trial import Trial
from clustune.storage.files import write_json
from clustune.workflow.batch import Batch, Member, remembered
from clustune.workflow.job import Job
from clustune.workflow.shortfall import lacked_memory


def main(job: Job, seeds: int, initial: int, steps: int) -> None:
    batch, rows, output = Batch(job), [], job.output("trials")

    def search(member: Member) -> list[Trial]:
        with batch.experiment(member) as experiment:
            return experiment.bayes(seeds, initial, steps)

    for member in batch:
        path = job.input("matrix").parent / member.key / output.name
        rows += remembered(path, partial(search, member), lambda made: not lacked_memory(made))
    write_json(output, rows)
