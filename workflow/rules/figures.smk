# What is drawn from the study's tables alone. `{folder}` is empty, or that of a further metric.
# Snakemake sees no edit to the library that a script calls, so `code` is a digest of it.

CODE = code_digest(*REPORT_CODE)
FOLDERS = ["", *(f"{metric.slug}/" for metric in study.other_metrics)]
FROM_CURVES = [*(f"{n}.pdf" for n in layout.figure_layouts(study)), "comparison.pdf", "scores.csv"]
# One file of each job, and the table that it needs.
FIGURES = {
    **{f"<study>/{f}{name}": f"{f}curves.parquet" for f in FOLDERS for name in FROM_CURVES},
    "<study>/cost.pdf": "cost_curves.parquet",
    "<study>/table2.csv": "importance.parquet",
    "<study>/selection.pdf": "selection.parquet",
}


wildcard_constraints:
    figure=r"figure\d",
    folder=r"(\w+/)?",


rule figure:
    """Draw the paper's Figure 1, 2 or 3."""
    input:
        curves="<study>/{folder}curves.parquet",
    output:
        pdf="<study>/{folder}{figure}.pdf",
        png=report("<study>/{folder}{figure}.png", "../report/figure.rst", "Figures"),
    log:
        f"<logs>/{study.name}.{{folder}}{{figure}}.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        layout=lambda w: layout.figure_layouts(study, other_metric(w))[w.figure],
        code=CODE,
    script:
        "../scripts/figure.py"


rule cost_figure:
    """Draw the curves of Figure 2's datasets against seconds."""
    input:
        cost_curves="<study>/cost_curves.parquet",
    output:
        pdf="<study>/cost.pdf",
        png=report("<study>/cost.png", "../report/cost.rst", "Figures"),
    log:
        f"<logs>/{study.name}.cost_figure.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        layout=layout.figure_layouts(study)["figure2"],
        code=CODE,
    script:
        "../scripts/cost_figure.py"


rule selection_figure:
    """Draw the score of each selector's pick."""
    input:
        selection="<study>/selection.parquet",
        curves="<study>/curves.parquet",
    output:
        pdf="<study>/selection.pdf",
        png=report("<study>/selection.png", "../report/selection.rst", "Figures"),
    log:
        f"<logs>/{study.name}.selection_figure.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        styles=layout.tuned_styles(study),
        metric=lambda wildcards: study.tuned_metric.label,
        size=layout.printed_size(study),
        code=CODE,
    script:
        "../scripts/selection_figure.py"


rule table2:
    """Tabulate the main effects."""
    input:
        importance="<study>/importance.parquet",
    output:
        csv=report("<study>/table2.csv", "../report/table2.rst", "Tables"),
        md="<study>/table2.md",
        tex="<study>/table2.tex",
    log:
        f"<logs>/{study.name}.table2.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        layout=layout.table_layout(study),
        code=CODE,
    script:
        "../scripts/table2.py"


rule comparison:
    """Rank the methods over the datasets, test their differences, and state the protocol."""
    input:
        curves="<study>/{folder}curves.parquet",
        tuned="<study>/curves.parquet",
    output:
        pdf="<study>/{folder}comparison.pdf",
        png=report("<study>/{folder}comparison.png", "../report/comparison.rst", "Figures"),
        tex="<study>/{folder}comparison.tex",
        ranks="<study>/{folder}ranks.parquet",
        comparison="<study>/{folder}comparison.parquet",
        protocol="<study>/{folder}protocol.tex",
        bib="<study>/{folder}protocol.bib",
    log:
        f"<logs>/{study.name}.{{folder}}comparison.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        outline=lambda wildcards: Outline.of(study, other_metric(wildcards)),
        styles=layout.method_styles(study),
        size=layout.printed_size(study),
        bands=study.bands,
        code=CODE,
    script:
        "../scripts/comparison.py"


rule scores:
    """Tabulate each method's score on each dataset."""
    input:
        curves="<study>/{folder}curves.parquet",
    output:
        csv=report("<study>/{folder}scores.csv", "../report/scores.rst", "Tables"),
        tex="<study>/{folder}scores.tex",
    log:
        f"<logs>/{study.name}.{{folder}}scores.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        outline=lambda wildcards: Outline.of(study, other_metric(wildcards)),
        styles=layout.compared_styles(study),
        titles=layout.whole_titles(study),
        bands=study.bands,
        code=CODE,
    script:
        "../scripts/scores.py"
