from clustune.experiment.results import comparisons_of
from clustune.report.scores import Scores
from clustune.storage.files import write_text
from clustune.storage.tables import read_table
from clustune.workflow.job import running

params, outline = snakemake.params, snakemake.params.outline

with running(snakemake):
    curves, metric = read_table(snakemake.input.curves), outline.metric
    labels = {name: style["label"] for name, style in params.styles.items()}
    budgets = outline.comparison["budgets"]
    scores = Scores(curves, metric, budgets, params.titles, labels)
    write_text(snakemake.output.csv, scores.csv())
    write_text(snakemake.output.tex, scores.tex(comparisons_of(curves, outline)[-1], params.bands))
