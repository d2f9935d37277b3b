from pathlib import Path

import pandas as pd

from clustune.experiment.results import comparisons_of
from clustune.report.comparison import comparison_tex, draw_comparisons
from clustune.report.figures import save
from clustune.storage.files import write_text
from clustune.storage.tables import combine, read_table, write_table
from clustune.workflow.job import running

output, outline, styles = snakemake.output, snakemake.params.outline, snakemake.params.styles

with running(snakemake):
    comparisons = comparisons_of(read_table(snakemake.input.curves), outline)
    ranks = (
        pd.DataFrame({"rank": c.ranks, "eom": c.means})
        .reset_index(names="method")
        .assign(t=c.t, units=c.units)
        for c in comparisons
    )
    write_table(output.ranks, combine("ranks", ranks))
    write_table(output.comparison, combine("comparison", (c.pairs for c in comparisons)))
    write_text(output.tex, comparison_tex(comparisons, styles, outline.metric.label))
    save(
        draw_comparisons(comparisons, styles, outline.metric.label),
        map(Path, [output.pdf, output.png]),
    )
