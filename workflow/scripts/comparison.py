from pathlib import Path

import pandas as pd

from clustune.analysis.comparison import compare_bayes
from clustune.experiment.results import comparisons_of
from clustune.report.comparison import draw_comparisons
from clustune.report.comparison_table import comparison_tex
from clustune.report.figures import save
from clustune.report.protocol import Protocol, bibliography
from clustune.report.size import Size
from clustune.storage.files import write_text
from clustune.storage.tables import combine, provenance_in, read_table, write_table
from clustune.workflow.job import running

output, params = snakemake.output, snakemake.params
outline, styles = params.outline, params.styles

with running(snakemake):
    curves, plan, metric = read_table(snakemake.input.curves), outline.comparison, outline.metric
    comparisons = comparisons_of(curves, outline)
    ranks = (
        pd.DataFrame({"rank": c.ranks, "eom": c.means, "wins": c.wins}, c.ranks.index.sort_values())
        .reset_index(names="method")
        .assign(t=c.t, units=c.units)
        for c in comparisons
    )
    write_table(output.ranks, combine("ranks", ranks))
    write_table(output.comparison, combine("comparison", (c.pairs for c in comparisons)))
    labels = {name: style["label"] for name, style in styles.items()}
    compared = {name: labels[name] for name in plan["methods"] if name in labels}
    bayes = compare_bayes(curves, plan, metric.sign)
    write_text(output.tex, comparison_tex([*comparisons, *bayes], compared, metric))
    figure = draw_comparisons(comparisons, styles, metric.label, Size(**params.size))
    save(figure, map(Path, [output.pdf, output.png]))

    # The table's own copy, as `clustune redraw` needs nothing but tables.
    provenance = provenance_in(snakemake.input.tuned)
    protocol = Protocol(provenance, comparisons, plan["units"], metric, labels, params.bands).tex()
    write_text(output.protocol, protocol)
    write_text(output.bib, bibliography(protocol))
