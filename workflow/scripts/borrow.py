from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd

from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.core.sameness import difference
from clustune.errors import InputError
from clustune.experiment.assessment import assess_scores
from clustune.storage.files import read_about, write_json
from clustune.storage.tables import COLUMNS, read_table
from clustune.workflow.job import Job
from clustune.workflow.resources import sizes_in


def _records(rows: pd.DataFrame) -> list:
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


def main(
    job: Job,
    name: str,
    methods: list[Method],
    table: Path,
    facts: dict,
    embedded: bool,
    columns: dict[str, str],
    trials: int,
    seeds: int,
    metric: Metric,
    max_t: int,
) -> None:
    if cause := difference(read_about(job.input("matrix")), facts, embedded):
        raise InputError(
            f"{name} is not the data that the baseline ran on: {cause}; "
            "leave it out, or give it another name to run every method on it"
        )
    rows = read_table(table, [("dataset", "=", name), ("method", "in", [m.name for m in methods])])
    random = (rows.search == "random") & (rows.trial < trials)
    rows = rows[random | ((rows.search == "bayes") & (rows.seed < seeds))]
    scores = pd.DataFrame({ours: rows[theirs] for ours, theirs in columns.items()})
    if scores.score.isna().any():
        raise InputError(
            f"some of the baseline's trials on {name} have no {metric.label}; "
            "put the metric that it was tuned on first"
        )
    records = _records(rows[list(COLUMNS["trials"])].assign(score=scores.score))
    for record, others in zip(records, _records(scores), strict=True):
        record["others"] = {column: others[column] for column in columns if column != "score"}
    write_json(job.output("trials"), records)

    sizes, assessments = sizes_in(job.input("matrix")), []
    for method in methods:
        own = [record for record in records if record["method"] == method.name]
        if found := assess_scores(own, method.resolve(sizes)[0], metric.sign, max_t):
            assessments.append(asdict(replace(found, borrowed=True)))
    write_json(job.output("assessments"), assessments)
