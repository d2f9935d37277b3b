import pandas as pd

from clustune.analysis.curves import Axes
from clustune.config.study import Importance
from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.experiment.analyses import Analyses, timed_table
from clustune.storage.files import write_json
from clustune.storage.tables import read_table, table, write_table
from clustune.workflow.job import Job
from clustune.workflow.resources import sizes_in
from clustune.workflow.stored import read_trials


def main(
    job: Job,
    name: str,
    methods: list[Method],
    metric: Metric,
    others: list[Metric],
    max_t: int,
    initial: int,
    steps: int,
    importance: Importance,
    seed: int,
) -> None:
    order = {method.name: place for place, method in enumerate(methods)}
    own = sorted(read_trials(job.present("random", "bayes")), key=lambda t: order[t["method"]])
    write_table(job.output("trials"), timed_table(read_trials(job.present("borrowed")) + own))

    analyses = Analyses(read_table(job.output("trials")), methods, sizes_in(job.input("matrix")))
    axes = Axes(max_t, initial, steps)
    write_table(job.output("curves"), analyses.curves(metric, axes))
    write_table(job.output("cost_curves"), analyses.cost_curves(metric, max_t))
    parts = [analyses.other_curves(metric, o, axes).assign(metric=o.slug) for o in others]
    write_table(job.output("other_curves"), pd.concat(parts or [table("curves", [])]))

    shares, marginals = analyses.importance(importance, seed)
    write_table(job.output("shares"), shares)
    write_json(job.output("marginals"), {name: marginals})
