from dataclasses import asdict

from clustune.storage.files import read_about, write_json
from clustune.storage.tables import write_table
from clustune.workflow.job import running

loan = snakemake.params.loan

with running(snakemake):
    facts = read_about(snakemake.input.matrix)
    trials = loan.trials(facts)
    write_json(snakemake.output.trials, trials)
    assessments = list(loan.assessments(trials, facts))
    write_json(snakemake.output.assessments, [*map(asdict, assessments)])
    write_table(snakemake.output.cost_curves, loan.cost_curves(assessments))
