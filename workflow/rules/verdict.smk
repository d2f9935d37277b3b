# What needs the store as well as the study's tables.

RESULTS = {
    **rules.aggregate.output,
    "other_curves": expand(rules.other_metric.output, metric=OTHER_METRICS),
    "assessed": each(rules.assess.output.assessments, plan.batches, assessment=plan.assessment),
    "borrowed": each(rules.borrow.output.assessments, plan.loans),
    "picked": each(rules.pick.output.picked, plan.picks),
}


rule marginals_figure:
    """Draw the score along each hyperparameter, on one dataset."""
    input:
        marginals=each(
            rules.analyse.output.marginals,
            [plan.analysis_of(study.figures.marginals or study.datasets[0].name)],
        ),
    output:
        pdf="<study>/marginals.pdf",
        png=report("<study>/marginals.png", "../report/marginals.rst", "Figures"),
    log:
        f"<logs>/{study.name}.marginals_figure.log",
    priority: 1
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        dataset=lambda wildcards: study.figures.marginals or study.datasets[0].name,
        styles=layout.tuned_styles(study),
        metric=lambda wildcards: study.tuned_metric.label,
        size=layout.printed_size(study),
        bands=study.bands,
        code=CODE,
    script:
        "../scripts/marginals_figure.py"


rule verdict:
    """Word the verdict, and tabulate selection, ease of tuning and the recommended clusters."""
    input:
        **RESULTS,
    output:
        summary=report("<study>/summary.txt", "../report/summary.rst", "Verdict"),
        selection="<study>/selection.parquet",
        tuning="<study>/tuning.parquet",
        clusters="<study>/clusters.csv",
    log:
        f"<logs>/{study.name}.verdict.log",
    priority: 1
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        outline=Outline.of(study),
        recipes=plan.recipes(),
        code=CODE,
    script:
        "../scripts/verdict.py"


rule page:
    """Put everything on one page."""
    input:
        **RESULTS,
        marginals=each(rules.analyse.output.marginals, plan.analyses),
    output:
        html="<study>/report.html",
    log:
        f"<logs>/{study.name}.page.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        outline=Outline.of(study),
        recipes=plan.recipes(),
        styles=layout.method_styles(study),
        titles=layout.whole_titles(study),
        bands=study.bands,
        code=CODE,
    script:
        "../scripts/page.py"
