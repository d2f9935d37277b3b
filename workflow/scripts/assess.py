from dataclasses import asdict
from pathlib import Path

from clustune.experiment.assessment import assess
from clustune.storage.files import write_json
from clustune.workflow.batch import Batch, remembered
from clustune.workflow.batching import PlannedMethod
from clustune.workflow.job import running
from clustune.workflow.shortfall import lacked_memory
from clustune.workflow.stored import read_picked, read_trials

params, output = snakemake.params, Path(snakemake.output.assessments)


def assessed(method: PlannedMethod) -> dict | None:
    own = [trial for trial in trials if trial["method"] == method.design.method.name]

    def make() -> dict | None:
        with batch.experiment(method) as experiment:
            found = assess(experiment, own, params.max_t, params.selection, params.own_file, picked)
        return asdict(found) if found else None

    return remembered(output.with_stem(method.key), make, lambda _: not lacked_memory(own))


with running(snakemake):
    batch, trials = Batch(snakemake), read_trials([*snakemake.input.random, *snakemake.input.bayes])
    picked = read_picked(snakemake.input.picked).get(params.dataset)
    write_json(output, [*filter(None, map(assessed, params.methods))])
