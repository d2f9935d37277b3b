from clustune.storage.files import write_json
from clustune.workflow.batch import Batch
from clustune.workflow.job import Job


def main(job: Job, trials: int, tries: int) -> None:
    batch, rows = Batch(job), []
    for member in batch:
        with batch.experiment(member) as experiment:
            rows += experiment.random(trials)
            rows += experiment.portfolio(member.settings["portfolio"][:tries])
    write_json(job.output("trials"), rows)
