from clustune.workflow.batch import Batch
from clustune.workflow.job import running

budget = snakemake.wildcards

with running(snakemake, library_threads=1):
    batch, trials = Batch(snakemake), []
    for method in snakemake.params.methods:
        with batch.experiment(method) as experiment:
            trials += experiment.random(int(budget.trials))
            trials += experiment.portfolio(method.portfolio[: int(budget.tries)])
    batch.write(trials)
