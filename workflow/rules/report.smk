rule figure1:
    """Draw the mean curves of each suite."""
    input:
        curves="<study>/curves.parquet",
    output:
        pdf="<study>/figure1.pdf",
        png=report("<study>/figure1.png", "../report/figure1.rst", "Figures"),
    log:
        f"<store>/logs/{study.name}.figure1.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("figure1"),
    run:
        here("figure", params, log)


# The curves of chosen datasets.
use rule figure1 as figure2 with:
    output:
        pdf="<study>/figure2.pdf",
        png=report("<study>/figure2.png", "../report/figure2.rst", "Figures"),
    log:
        f"<store>/logs/{study.name}.figure2.log",
    params:
        files=files,
        settings=settings_of("figure2"),


# The tuned number of clusters against the true one.
use rule figure1 as figure3 with:
    output:
        pdf="<study>/figure3.pdf",
        png=report("<study>/figure3.png", "../report/figure3.rst", "Figures"),
    log:
        f"<store>/logs/{study.name}.figure3.log",
    params:
        files=files,
        settings=settings_of("figure3"),


rule cost_figure:
    """Draw the curves of chosen datasets against seconds."""
    input:
        cost_curves="<study>/cost_curves.parquet",
    output:
        pdf="<study>/cost.pdf",
        png="<study>/cost.png",
    log:
        f"<store>/logs/{study.name}.cost_figure.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("cost_figure"),
    run:
        here("cost_figure", params, log)


rule table2:
    """Tabulate the main effects."""
    input:
        importance="<study>/importance.parquet",
    output:
        csv=report("<study>/table2.csv", "../report/table2.rst", "Tables"),
        md="<study>/table2.md",
        tex="<study>/table2.tex",
    log:
        f"<store>/logs/{study.name}.table2.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("table2"),
    run:
        here("table2", params, log)


rule comparison:
    """Rank the methods over the datasets, and test their differences."""
    input:
        curves="<study>/curves.parquet",
    output:
        pdf="<study>/comparison.pdf",
        png="<study>/comparison.png",
        tex="<study>/comparison.tex",
        ranks="<study>/ranks.parquet",
        comparison="<study>/comparison.parquet",
    log:
        f"<store>/logs/{study.name}.comparison.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("comparison"),
    run:
        here("comparison", params, log)


rule scores:
    """Tabulate each method's score on each dataset."""
    input:
        curves="<study>/curves.parquet",
    output:
        csv="<study>/scores.csv",
        tex="<study>/scores.tex",
    log:
        f"<store>/logs/{study.name}.scores.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("scores"),
    run:
        here("scores", params, log)


rule other_metric:
    """Draw and compare again, by a metric that was not tuned on."""
    input:
        curves=each("<store>/datasets/{dataset}/{analysis}/other_curves.parquet", plan.analyses),
    output:
        curves="<study>/{metric}/curves.parquet",
        scores="<study>/{metric}/scores.csv",
        comparison="<study>/{metric}/comparison.pdf",
        figure="<study>/{metric}/figure1.pdf",
    log:
        f"<store>/logs/{study.name}.{{metric}}.other_metric.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("other_metric"),
    run:
        here("other_metric", params, log)


rule marginals_figure:
    """Draw the score along each hyperparameter, on one dataset. It takes long enough for a process of its own."""
    input:
        marginals=each(
            "<store>/datasets/{dataset}/{analysis}/marginals.json",
            [plan.analysis_of(PUBLISHED["marginals_figure"]["dataset"])],
        ),
    output:
        pdf="<study>/marginals.pdf",
        png="<study>/marginals.png",
    log:
        f"<store>/logs/{study.name}.marginals_figure.log",
    priority: 1
    localrule: True
    conda:
        ENV
    params:
        files=files,
        settings=settings_of("marginals_figure"),
    shell:
        launch("marginals_figure")


# What every conclusion rests on.
RESULTS = {
    **rules.aggregate.output,
    "other_curves": [f"<study>/{metric.slug}/curves.parquet" for metric in study.other_metrics],
    "assessed": each(
        "<store>/datasets/{dataset}/{assessment}/{batch}.assessments.json",
        plan.batches,
        assessment=plan.assessment,
    ),
    "picked": each(rules.pick.output.picked, plan.picks),
    "borrowed": each("<store>/datasets/{dataset}/{loan}/borrowed-assessments.json", plan.loans),
}


rule guidance:
    """Tabulate selection, ease of tuning and the recommended clusters."""
    input:
        **RESULTS,
    output:
        selection="<study>/selection.parquet",
        tuning="<study>/tuning.parquet",
        clusters="<study>/clusters.csv",
    log:
        f"<store>/logs/{study.name}.guidance.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("guidance"),
    run:
        here("guidance", params, log)


rule selection_figure:
    """Draw the score of each selector's pick."""
    input:
        selection="<study>/selection.parquet",
        curves="<study>/curves.parquet",
    output:
        pdf="<study>/selection.pdf",
        png="<study>/selection.png",
    log:
        f"<store>/logs/{study.name}.selection_figure.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("selection_figure"),
    run:
        here("selection_figure", params, log)


rule summary:
    """Word the verdict."""
    input:
        **RESULTS,
    output:
        text="<study>/summary.txt",
    log:
        f"<store>/logs/{study.name}.summary.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("summary"),
    run:
        here("summary", params, log)


rule page:
    """Put everything on one page."""
    input:
        **RESULTS,
        marginals=each("<store>/datasets/{dataset}/{analysis}/marginals.json", plan.analyses),
    output:
        html="<study>/report.html",
    log:
        f"<store>/logs/{study.name}.page.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("page"),
    run:
        here("page", params, log)
