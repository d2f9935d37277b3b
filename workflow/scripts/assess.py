from dataclasses import asdict

from clustune.config.study import Selection
from clustune.experiment.assessment import assess
from clustune.storage.files import write_json
from clustune.workflow.batch import Batch, Member, remembered
from clustune.workflow.job import Job
from clustune.workflow.shortfall import lacked_memory
from clustune.workflow.stored import read_picked, read_trials


def main(job: Job, name: str, max_t: int, selection: Selection, own_file: bool) -> None:
    batch, all_trials = Batch(job), read_trials(job.present("random", "bayes"))
    picked = read_picked(job).get(name)

    def assessed(member: Member) -> dict | None:
        trials = [trial for trial in all_trials if trial["method"] == member.design.method.name]

        def make() -> dict | None:
            with batch.experiment(member) as experiment:
                found = assess(experiment, trials, max_t, selection, own_file, picked)
            return asdict(found) if found else None

        path = job.output("assessments").with_name(f"{member.key}.json")
        return remembered(path, make, lambda _: not lacked_memory(trials))

    write_json(job.output("assessments"), [*filter(None, map(assessed, batch))])
