from functools import partial
from pathlib import Path

from clustune.core.trial import Trial
from clustune.workflow.batch import Batch, remembered
from clustune.workflow.batching import PlannedMethod
from clustune.workflow.job import running
from clustune.workflow.shortfall import lacked_memory

budget, output = snakemake.wildcards, Path(snakemake.output.trials)


def search(method: PlannedMethod) -> list[Trial]:
    seeds, initial, steps = int(budget.seeds), int(budget.initial), int(budget.steps)
    with batch.experiment(method) as experiment:
        return experiment.bayes(seeds, initial, steps, budget.model)


with running(snakemake, library_threads=1):
    batch, trials = Batch(snakemake), []
    for method in snakemake.params.methods:
        part = output.parents[1] / method.key / output.name
        trials += remembered(part, partial(search, method), lambda made: not lacked_memory(made))
    batch.write(trials)
