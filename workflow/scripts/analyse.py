import pandas as pd

from clustune.analysis.curves import Axes
from clustune.experiment.analyses import Analyses, timed_table
from clustune.storage.files import write_json
from clustune.storage.tables import combine, read_table, table, write_table
from clustune.workflow.job import running
from clustune.workflow.resources import sizes_in
from clustune.workflow.stored import read_trials

inputs, output, params = snakemake.input, snakemake.output, snakemake.params

with running(snakemake):
    order = {method.name: place for place, method in enumerate(params.methods)}
    own = sorted(read_trials([*inputs.random, *inputs.bayes]), key=lambda t: order[t["method"]])
    write_table(output.trials, timed_table(read_trials(inputs.borrowed) + own))

    analyses = Analyses(read_table(output.trials), params.methods, sizes_in(inputs.matrix))
    metric = params.metric
    axes = Axes(params.max_t, params.bayes.initial, params.bayes.steps, params.bands)
    write_table(output.curves, analyses.curves(metric, axes))
    borrowed = map(read_table, inputs.borrowed_costs)
    costs = analyses.cost_curves(metric, params.max_t, params.bands)
    write_table(output.cost_curves, combine("cost_curves", [*borrowed, costs]))
    others = [
        analyses.other_curves(metric, other, axes).assign(metric=other.slug)
        for other in params.other_metrics
    ]
    write_table(output.other_curves, pd.concat(others or [table("curves", [])]))

    shares, marginals = analyses.importance(params.importance, params.seed)
    write_table(output.importance, shares)
    write_table(output.encoded, analyses.encoded_trials(params.importance, params.seed))
    write_json(output.marginals, {params.dataset: marginals})
